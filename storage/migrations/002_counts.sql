-- Plots, the samples that sheets name, and the counts that people made without the model.

CREATE TABLE plots (
    name     TEXT PRIMARY KEY, -- as typed
    position INTEGER NOT NULL, -- in the plot sheet
    traits   TEXT NOT NULL     -- JSON: the sheet's other columns
) STRICT;

-- A photo is a sample under its own id, with no row here.
CREATE TABLE samples (
    id     TEXT PRIMARY KEY,
    plot   TEXT NOT NULL,
    date   TEXT NOT NULL,    -- YYYY-MM-DD, or empty
    name   TEXT NOT NULL,    -- empty when the sheet does not name its samples
    number INTEGER NOT NULL, -- orders a visit's samples that have no names
    area   REAL NOT NULL     -- square metres, or 0
) STRICT;

CREATE TABLE manual_counts (
    id      TEXT PRIMARY KEY,
    sample  TEXT NOT NULL, -- a sample's id or a photo's
    ears    REAL NOT NULL,
    who     TEXT NOT NULL,
    counted TEXT NOT NULL, -- when
    place   TEXT NOT NULL  -- field or photo
) STRICT;

CREATE TABLE comparisons (
    number INTEGER PRIMARY KEY,
    value  TEXT NOT NULL -- JSON: the figures, with the run and threshold that gave them
) STRICT;
