// The yardstick: the least that a durable intake can do. It parses a JSON body, then commits one row and
// one log row to SQLite. It has no keys, validation, policy or hashing.
import { createServer } from "node:http";
import Sqlite from "better-sqlite3";

const database = new Sqlite(process.argv[2]);
database.pragma("journal_mode = WAL");
database.pragma("synchronous = FULL");
database.exec(`
  CREATE TABLE proposal (id INTEGER PRIMARY KEY, key TEXT UNIQUE, status TEXT, envelope TEXT);
  CREATE INDEX proposal_by_status ON proposal (status, id);
  CREATE TABLE event (id INTEGER PRIMARY KEY, proposal INTEGER, at INTEGER);
`);
const insertProposal = database.prepare("INSERT INTO proposal VALUES (NULL, ?, 'pending', ?)");
const insertEvent = database.prepare("INSERT INTO event VALUES (NULL, ?, ?)");
const commit = database.transaction((envelope) => {
  const { lastInsertRowid: id } = insertProposal.run(envelope.idempotency_key, JSON.stringify(envelope));
  insertEvent.run(id, Date.now());
  return id;
});

const server = createServer((request, response) => {
  const parts = [];
  request.on("data", (part) => parts.push(part));
  request.on("end", () => {
    const id = commit(JSON.parse(Buffer.concat(parts)));
    response.writeHead(201, { "content-type": "application/json" }).end(JSON.stringify({ id }));
  });
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
