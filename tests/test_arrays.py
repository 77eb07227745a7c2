import numpy as np
import pytest

from sekka import arrays


def test_arrays_come_back_as_they_were_saved(tmp_path):
    saved = {
        "bytes": np.arange(3, dtype=np.uint8),
        "strided": np.arange(12.0).reshape(3, 4).T,
        "records": np.array([(1, 2.5)], [("word", "<u2"), ("cost", "<f4")]),
        "scalar": np.array(7),
        "empty": np.zeros((0, 5), np.int32),
    }
    arrays.save(tmp_path / "file", saved)
    loaded = arrays.load(tmp_path / "file")
    assert list(loaded) == list(saved)
    for name, array in loaded.items():
        assert array.dtype == saved[name].dtype
        assert np.array_equal(array, saved[name])
        assert array.flags.aligned
        assert not array.flags.writeable


@pytest.mark.parametrize("table", [b"", b"[1]", b'{"a": ["<i4", [999], 0]}', b'{"a": ["|O", [1], 0]}'])
def test_another_kind_of_file_is_refused(tmp_path, table):
    (tmp_path / "file").write_bytes(table + bytes(8))
    for verify in (True, False):
        with pytest.raises(ValueError):
            arrays.load(tmp_path / "file", verify=verify)


def test_every_changed_byte_and_every_truncation_is_detected(tmp_path):
    path = tmp_path / "file"
    arrays.save(path, {"a": np.arange(5), "b": np.ones(3, np.uint8)})
    data = path.read_bytes()
    for index in range(len(data)):
        for damaged in (data[:index], data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match="checksum mismatch"):
                arrays.load(path)
