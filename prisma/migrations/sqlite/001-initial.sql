CREATE TABLE "Installation" (
  "id" INTEGER NOT NULL PRIMARY KEY,
  "nonce" TEXT NOT NULL,
  "secretCheck" TEXT NOT NULL,
  "url" TEXT,
  "behindSince" DATETIME
);

CREATE TABLE "User" (
  "email" TEXT NOT NULL PRIMARY KEY,
  "passwordHash" TEXT,
  "identity" TEXT UNIQUE,
  "createdAt" DATETIME NOT NULL
);

CREATE TABLE "Session" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "email" TEXT NOT NULL,
  "browser" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "expiresAt" DATETIME NOT NULL,
  FOREIGN KEY ("email") REFERENCES "User" ("email") ON DELETE CASCADE
);
CREATE INDEX "Session_email_idx" ON "Session" ("email");

CREATE TABLE "Workspace" (
  "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  "slug" TEXT NOT NULL UNIQUE,
  "name" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "version" INTEGER NOT NULL,
  "lastProposal" INTEGER NOT NULL,
  "lastSeq" INTEGER NOT NULL,
  "lastHash" TEXT,
  "lastAt" DATETIME NOT NULL,
  "notifiedSeq" INTEGER NOT NULL DEFAULT 0,
  "indexedSeq" INTEGER NOT NULL DEFAULT 0,
  "talliedSeq" INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE "Member" (
  "workspaceId" INTEGER NOT NULL,
  "email" TEXT NOT NULL,
  "role" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "mutedAt" DATETIME,
  PRIMARY KEY ("workspaceId", "email"),
  FOREIGN KEY ("workspaceId") REFERENCES "Workspace" ("id"),
  FOREIGN KEY ("email") REFERENCES "User" ("email")
);
CREATE INDEX "Member_email_idx" ON "Member" ("email");

CREATE TABLE "Token" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "workspaceId" INTEGER NOT NULL,
  "email" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "digest" TEXT NOT NULL UNIQUE,
  "hint" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "lastUsedAt" DATETIME,
  FOREIGN KEY ("workspaceId", "email") REFERENCES "Member" ("workspaceId", "email") ON DELETE CASCADE
);
CREATE INDEX "Token_workspaceId_email_idx" ON "Token" ("workspaceId", "email");

CREATE TABLE "Agent" (
  "workspaceId" INTEGER NOT NULL,
  "name" TEXT NOT NULL,
  "scopes" TEXT NOT NULL,
  "tenant" TEXT,
  "principal" TEXT,
  "digest" TEXT UNIQUE,
  "hint" TEXT NOT NULL,
  "generation" INTEGER NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "lastUsedAt" DATETIME,
  PRIMARY KEY ("workspaceId", "name")
);

CREATE TABLE "Link" (
  "digest" TEXT NOT NULL PRIMARY KEY,
  "workspaceId" INTEGER NOT NULL,
  "email" TEXT NOT NULL,
  "role" TEXT,
  "issuedBy" TEXT,
  "expiresAt" DATETIME NOT NULL
);
CREATE INDEX "Link_workspaceId_email_idx" ON "Link" ("workspaceId", "email");

CREATE TABLE "Settings" (
  "workspaceId" INTEGER NOT NULL,
  "version" INTEGER NOT NULL,
  "text" TEXT NOT NULL,
  "author" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  PRIMARY KEY ("workspaceId", "version")
);

CREATE TABLE "Secret" (
  "workspaceId" INTEGER NOT NULL,
  "name" TEXT NOT NULL,
  "sealed" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "name")
);

CREATE TABLE "Charge" (
  "workspaceId" INTEGER NOT NULL,
  "rule" TEXT NOT NULL,
  "at" DATETIME NOT NULL,
  "count" INTEGER NOT NULL,
  "sum" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "rule", "at", "count")
);

CREATE TABLE "Proposal" (
  "workspaceId" INTEGER NOT NULL,
  "id" INTEGER NOT NULL,
  "status" TEXT NOT NULL,
  "state" TEXT NOT NULL,
  "agent" TEXT NOT NULL,
  "tenant" TEXT,
  "target" TEXT NOT NULL,
  "shelf" TEXT NOT NULL,
  "record" TEXT,
  "key" TEXT,
  "fingerprint" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "expiresAt" DATETIME NOT NULL,
  "dueAt" DATETIME,
  "runAt" DATETIME,
  PRIMARY KEY ("workspaceId", "id")
);
CREATE INDEX "Proposal_workspaceId_status_id_idx" ON "Proposal" ("workspaceId", "status", "id");
CREATE INDEX "Proposal_workspaceId_shelf_id_idx" ON "Proposal" ("workspaceId", "shelf", "id") WHERE "shelf" <> '';
CREATE INDEX "Proposal_workspaceId_shelf_expiresAt_id_idx" ON "Proposal" ("workspaceId", "shelf", "expiresAt", "id");
CREATE INDEX "Proposal_workspaceId_createdAt_id_idx" ON "Proposal" ("workspaceId", "createdAt", "id");
CREATE INDEX "Proposal_workspaceId_tenant_id_idx" ON "Proposal" ("workspaceId", "tenant", "id") WHERE "tenant" IS NOT NULL;
CREATE INDEX "Proposal_workspaceId_record_id_idx" ON "Proposal" ("workspaceId", "record", "id") WHERE "record" IS NOT NULL;
CREATE INDEX "Proposal_workspaceId_key_id_idx" ON "Proposal" ("workspaceId", "key", "id") WHERE "key" IS NOT NULL;
CREATE INDEX "Proposal_workspaceId_fingerprint_id_idx" ON "Proposal" ("workspaceId", "fingerprint", "id");
CREATE INDEX "Proposal_dueAt_idx" ON "Proposal" ("dueAt") WHERE "dueAt" IS NOT NULL;
CREATE INDEX "Proposal_runAt_idx" ON "Proposal" ("runAt") WHERE "runAt" IS NOT NULL;

CREATE TABLE "Shelf" (
  "workspaceId" INTEGER NOT NULL,
  "key" TEXT NOT NULL,
  "label" TEXT NOT NULL,
  "count" INTEGER NOT NULL,
  PRIMARY KEY ("workspaceId", "key")
);

CREATE TABLE "Presence" (
  "workspaceId" INTEGER NOT NULL,
  "proposalId" INTEGER NOT NULL,
  "seenAt" DATETIME NOT NULL,
  "waitsUntil" DATETIME NOT NULL,
  PRIMARY KEY ("workspaceId", "proposalId")
);

CREATE TABLE "Tally" (
  "workspaceId" INTEGER NOT NULL,
  "dimension" TEXT NOT NULL,
  "day" INTEGER NOT NULL,
  "name" TEXT NOT NULL,
  "counts" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "dimension", "day", "name")
);

CREATE TABLE "Revision" (
  "workspaceId" INTEGER NOT NULL,
  "proposalId" INTEGER NOT NULL,
  "number" INTEGER NOT NULL,
  "id" TEXT NOT NULL,
  "hash" TEXT NOT NULL,
  "target" TEXT NOT NULL,
  "searchable" TEXT NOT NULL,
  "evidence" TEXT NOT NULL,
  "changes" TEXT NOT NULL,
  "envelope" TEXT NOT NULL,
  "sealed" TEXT,
  PRIMARY KEY ("workspaceId", "proposalId", "number")
);

CREATE TABLE "Touch" (
  "workspaceId" INTEGER NOT NULL,
  "key" TEXT NOT NULL,
  "proposalId" INTEGER NOT NULL,
  "revision" INTEGER NOT NULL,
  PRIMARY KEY ("workspaceId", "key", "proposalId", "revision")
);

CREATE TABLE "Sighting" (
  "workspaceId" INTEGER NOT NULL,
  "proposalId" INTEGER NOT NULL,
  "email" TEXT NOT NULL,
  "revision" INTEGER NOT NULL,
  PRIMARY KEY ("workspaceId", "proposalId", "email", "revision")
);

CREATE TABLE "Content" (
  "workspaceId" INTEGER NOT NULL,
  "hash" TEXT NOT NULL,
  "text" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "hash")
);

CREATE TABLE "Event" (
  "workspaceId" INTEGER NOT NULL,
  "seq" INTEGER NOT NULL,
  "at" DATETIME NOT NULL,
  "type" TEXT NOT NULL,
  "actorType" TEXT NOT NULL,
  "actor" TEXT NOT NULL,
  "door" TEXT,
  "proposalId" INTEGER,
  "tenant" TEXT,
  "data" TEXT NOT NULL,
  "prev" TEXT,
  "hash" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "seq")
);
CREATE INDEX "Event_workspaceId_proposalId_seq_idx" ON "Event" ("workspaceId", "proposalId", "seq");
CREATE INDEX "Event_workspaceId_type_seq_idx" ON "Event" ("workspaceId", "type", "seq");
CREATE INDEX "Event_workspaceId_actor_seq_idx" ON "Event" ("workspaceId", "actor", "seq");
CREATE INDEX "Event_workspaceId_at_idx" ON "Event" ("workspaceId", "at");

CREATE TABLE "File" (
  "workspaceId" INTEGER NOT NULL,
  "key" TEXT NOT NULL,
  "parent" TEXT NOT NULL,
  "path" TEXT NOT NULL,
  "version" INTEGER,
  "size" INTEGER NOT NULL,
  "updatedAt" DATETIME NOT NULL,
  PRIMARY KEY ("workspaceId", "key")
);
CREATE INDEX "File_workspaceId_parent_key_idx" ON "File" ("workspaceId", "parent", "key");

CREATE TABLE "FileVersion" (
  "workspaceId" INTEGER NOT NULL,
  "key" TEXT NOT NULL,
  "version" INTEGER NOT NULL,
  "path" TEXT NOT NULL,
  "hash" TEXT,
  "seq" INTEGER NOT NULL,
  PRIMARY KEY ("workspaceId", "key", "version")
);
CREATE INDEX "FileVersion_workspaceId_seq_idx" ON "FileVersion" ("workspaceId", "seq");

CREATE TABLE "Lane" (
  "workspaceId" INTEGER NOT NULL,
  "kind" TEXT NOT NULL,
  "receiver" TEXT NOT NULL,
  "dueAt" DATETIME,
  "freeAt" DATETIME NOT NULL,
  "streak" INTEGER NOT NULL,
  PRIMARY KEY ("workspaceId", "kind", "receiver")
);

CREATE TABLE "Delivery" (
  "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  "workspaceId" INTEGER NOT NULL,
  "kind" TEXT NOT NULL,
  "receiver" TEXT NOT NULL,
  "seq" INTEGER NOT NULL,
  "subject" TEXT NOT NULL,
  "url" TEXT,
  "body" TEXT NOT NULL,
  "status" TEXT NOT NULL,
  "tries" INTEGER NOT NULL,
  "answer" TEXT,
  "createdAt" DATETIME NOT NULL,
  "dueAt" DATETIME
);
CREATE INDEX "Delivery_workspaceId_id_idx" ON "Delivery" ("workspaceId", "id");
CREATE INDEX "Delivery_workspaceId_kind_receiver_dueAt_id_idx" ON "Delivery" ("workspaceId", "kind", "receiver", "dueAt", "id") WHERE "dueAt" IS NOT NULL;
CREATE INDEX "Delivery_createdAt_idx" ON "Delivery" ("createdAt");

-- Beyond the models: the full-text index. Its words come already folded, so the tokenizer only splits at spaces.
CREATE VIRTUAL TABLE "Search" USING fts5("words", detail = none, tokenize = ascii);
