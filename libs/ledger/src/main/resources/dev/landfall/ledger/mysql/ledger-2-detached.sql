-- What a ledger has besides, when it is kept apart from its target.

-- With the load's id, the token names its commit in the target.
alter table _landfall_loads add commit_token varchar(32);

-- The JSON of a CommitIntent, from just before the target commits until the outcome has been recorded.
alter table _landfall_loads add commit_intent longblob;

alter table _landfall_splits add committable longblob;

-- The JSON of a CommitLog.LastCommit.
alter table _landfall_tables add last_commit longblob;
