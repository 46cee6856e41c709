-- Ids are 16-byte UUIDs as text, so that copies of a session never give one id to two things.
-- docs/architecture.md gives the layout of the blobs.

CREATE TABLE settings (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    value TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE labels (
    id      TEXT PRIMARY KEY,
    number  INTEGER NOT NULL,
    name    TEXT NOT NULL,
    counted INTEGER NOT NULL
) STRICT;

CREATE TABLE domains (
    name     TEXT PRIMARY KEY,
    country  TEXT NOT NULL,
    location TEXT NOT NULL,
    stage    TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
    id    TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON: the model, its settings and its labels
) STRICT;

CREATE TABLE photos (
    id       TEXT PRIMARY KEY,
    path     TEXT NOT NULL,    -- within the folder; a photo that has gone keeps its last one
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- nanoseconds since 1970
    hash     TEXT NOT NULL,    -- SHA-256, or empty until the photo is first read
    info     TEXT NOT NULL,    -- JSON: size, orientation, time and place
    changed  INTEGER NOT NULL, -- its content is not what a person worked on
    work     TEXT NOT NULL,    -- JSON: status, domain and the run its boxes came from
    boxes    BLOB NOT NULL     -- a person's boxes
) STRICT;

CREATE TABLE results (
    run       TEXT NOT NULL REFERENCES runs,
    photo     TEXT NOT NULL REFERENCES photos,
    scale     REAL NOT NULL,
    cap_score REAL NOT NULL,
    boxes     BLOB NOT NULL,
    PRIMARY KEY (run, photo)
) STRICT;
CREATE INDEX results_by_photo ON results (photo);

CREATE TABLE journal (
    step  INTEGER PRIMARY KEY, -- from 1; settings say how many steps are in force
    entry BLOB NOT NULL        -- JSON: before and after
) STRICT;
