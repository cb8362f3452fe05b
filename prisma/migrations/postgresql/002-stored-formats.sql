-- Rows say which format wrote them. They are upgraded as they are read, so none is rewritten here.
ALTER TABLE "Revision" ADD COLUMN "format" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "Event" ADD COLUMN "format" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "Settings" ADD COLUMN "format" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "Settings" ADD COLUMN "parsed" TEXT;

-- Indexes keep their names, since SQLite could only rename one by building it again.
ALTER TABLE "Shelf" RENAME TO "Bucket";
ALTER TABLE "Lane" RENAME TO "DeliveryQueue";
ALTER TABLE "Sighting" RENAME TO "RevisionView";
ALTER TABLE "Tally" RENAME TO "DailyStat";
ALTER TABLE "Proposal" RENAME COLUMN "shelf" TO "bucket";
ALTER TABLE "Proposal" RENAME COLUMN "runAt" TO "nextStepAt";
ALTER TABLE "Workspace" RENAME COLUMN "talliedSeq" TO "countedSeq";

ALTER TABLE "Member" ADD COLUMN "editorSince" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "Member" ADD COLUMN "adminSince" INTEGER NOT NULL DEFAULT 0;

CREATE TABLE "RowChoice" (
  "workspaceId" INTEGER NOT NULL,
  "proposalId" INTEGER NOT NULL,
  "email" TEXT NOT NULL,
  "unticked" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "proposalId", "email")
);

CREATE TABLE "DismissedSuggestion" (
  "workspaceId" INTEGER NOT NULL,
  "name" TEXT NOT NULL,
  PRIMARY KEY ("workspaceId", "name")
);

-- Search now looks through more of each proposal, so its index is filled again in the background.
UPDATE "Workspace" SET "indexedSeq" = 0;
