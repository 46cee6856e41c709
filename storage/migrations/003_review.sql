-- What was measured of each photo's pixels. A photo's work also holds its tags from here on.

ALTER TABLE photos ADD COLUMN quality TEXT NOT NULL DEFAULT '{}'; -- JSON: empty until it is measured
