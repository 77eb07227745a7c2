"""The date or the time that a word such as きょう stands for, in the usual forms."""

from collections.abc import Callable
from datetime import date, datetime, timedelta

_DAYS_AHEAD = {
    "おととい": -2,
    "きのう": -1,
    "きょう": 0,
    "ほんじつ": 0,
    "あした": 1,
    "あす": 1,
    "あさって": 2,
}
_NOW = "いま"
READINGS = (*_DAYS_AHEAD, _NOW)
_ERAS = ((date(2019, 5, 1), "令和"), (date(1989, 1, 8), "平成"), (date(1926, 12, 25), "昭和"))
_WEEKDAYS = "月火水木金土日"


def _day_forms(day: date) -> list[str]:
    in_year, weekday = f"{day.month}月{day.day}日", _WEEKDAYS[day.weekday()]
    start, era = next((era for era in _ERAS if era[0] <= day), _ERAS[-1])
    era_year = day.year - start.year + 1
    return [
        f"{day.year}年{in_year}",
        f"{day:%Y/%m/%d}",
        day.isoformat(),
        f"{era}{'元' if era_year == 1 else era_year}年{in_year}",
        in_year,
        f"{in_year}({weekday})",
    ]


def spelled_out(reading: str, clock: Callable[[], datetime]) -> list[str]:
    """Nothing for any other reading."""
    if reading in _DAYS_AHEAD:
        return _day_forms(clock().date() + timedelta(_DAYS_AHEAD[reading]))
    if reading != _NOW:
        return []
    now = clock()
    half, hour = divmod(now.hour, 12)
    return [
        f"{now:%H:%M}",
        f"{now.hour}時{now.minute}分",
        f"{('午前', '午後')[half]}{hour}時{now.minute}分",
        *_day_forms(now.date())[:4],
    ]
