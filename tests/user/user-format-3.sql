-- A user dictionary as format 3 wrote it. Every later version must open it; never edit this file.
PRAGMA application_id = 1397050187;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE changes (
            clock INTEGER PRIMARY KEY,
            stamp INTEGER NOT NULL,  -- random: it tells the file from a copy that went another way
            takes_back INTEGER       -- if it removed something: the first clock at which that was there
        );
INSERT INTO "changes" VALUES(0,17162199382430198,NULL);
INSERT INTO "changes" VALUES(2,33950755161945884,NULL);
INSERT INTO "changes" VALUES(5,46375122677028906,NULL);
INSERT INTO "changes" VALUES(8,47711703759884841,NULL);
INSERT INTO "changes" VALUES(10,18917267806008614,NULL);
CREATE TABLE corrections (
            reading TEXT NOT NULL,
            context_hash INTEGER NOT NULL,
            has_inner_capital INTEGER NOT NULL,
            text TEXT NOT NULL,
            words_json TEXT NOT NULL,
            classes_version TEXT NOT NULL,
            is_guess INTEGER NOT NULL,
            clock INTEGER NOT NULL,
            created_at REAL NOT NULL,
            PRIMARY KEY (reading, context_hash, has_inner_capital)
        ) WITHOUT ROWID;
INSERT INTO "corrections" VALUES('しりょう',2413626528,0,'飼料','[["飼料", "しりょう", 1847, 1847, "しりょう", "飼料", ""]]','1',0,4,1799545808.4176831);
CREATE TABLE metadata (
            salt BLOB NOT NULL,           -- of every context_hash
            forget_clock INTEGER NOT NULL -- of the last change that forgot a word
        );
INSERT INTO "metadata" VALUES(X'A3D20618870F57C90F85023A20BA2C94',0);
CREATE TABLE spelling_rules (
            reading TEXT NOT NULL,
            source TEXT NOT NULL,
            pos_group INTEGER NOT NULL,
            text TEXT NOT NULL,
            stem TEXT NOT NULL,
            clock INTEGER NOT NULL,
            created_at REAL NOT NULL,
            PRIMARY KEY (reading, source, pos_group)
        ) WITHOUT ROWID;
INSERT INTO "spelling_rules" VALUES('こと','こと',0,'事','事',7,1799545808.7415173);
INSERT INTO "spelling_rules" VALUES('こと','こと',3,'事','事',7,1799545808.7415173);
CREATE TABLE words (
            stem TEXT NOT NULL,
            headword TEXT NOT NULL,
            word TEXT NOT NULL,
            annotation TEXT NOT NULL,
            endings TEXT NOT NULL,
            registered INTEGER NOT NULL,
            strength REAL NOT NULL,
            chosen_at REAL NOT NULL,
            clock INTEGER NOT NULL, added INTEGER NOT NULL DEFAULT 0, preferred INTEGER, hidden INTEGER NOT NULL DEFAULT 0, part_of_speech TEXT NOT NULL DEFAULT '', left_class INTEGER NOT NULL DEFAULT 0, right_class INTEGER NOT NULL DEFAULT 0, classes_version TEXT NOT NULL DEFAULT '', pairs TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (stem, headword, word)
        ) WITHOUT ROWID;
INSERT INTO "words" VALUES('kanji','かんじ','莞爾','','',0,0.0,0.0,9,9,0,1,'',0,0,'','');
INSERT INTO "words" VALUES('koto','こと','事','','',0,1.0,1799545808.7050209,6,6,6,0,'',2096,2096,'1','[["読む", "事"]]');
INSERT INTO "words" VALUES('sekka','せっか','雪華','note','',1,0.0,0.0,1,1,1,0,'',0,0,'','');
INSERT INTO "words" VALUES('shiryou','しりょう','飼料','','',0,1.0,1799545808.3850238,3,3,3,0,'',1847,1847,'1','[["議の", "飼料"]]');
CREATE INDEX registered ON words (clock, endings, registered) WHERE registered;
CREATE INDEX chosen ON words (clock) WHERE strength > 0;
CREATE INDEX hidden ON words (clock) WHERE hidden;
COMMIT;
