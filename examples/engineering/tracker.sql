CREATE TABLE memories (
  id INTEGER PRIMARY KEY,
  text TEXT NOT NULL
);

CREATE TABLE tickets (
  id INTEGER PRIMARY KEY,
  title TEXT NOT NULL,
  description TEXT,
  type TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('draft', 'backlog')),
  evidence TEXT NOT NULL,
  created_at TEXT NOT NULL
);

INSERT INTO memories (text) VALUES
  ('Deploys go out on Tuesdays.'),
  ('The staging database is on the old cluster.'),
  ('The staging database moved to the new cluster.'),
  ('Use the v1 upload API.');
