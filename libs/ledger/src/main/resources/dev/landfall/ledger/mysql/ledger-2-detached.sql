-- What a ledger has besides, when it is kept apart from its target.

-- With the load's id, the token names its commit in the target.
alter table _landfall_loads add commit_token varchar(32);

-- The JSON of a CommitIntent, from just before the target commits until the outcome has been recorded.
alter table _landfall_loads add commit_intent longblob;

alter table _landfall_splits add committable longblob;

-- The JSON of a CommitLog.LastCommit.
alter table _landfall_tables add last_commit longblob;

-- The digests of the rows that a cursor can read again. A table has those of one committed load, and of one in progress.
create table if not exists _landfall_row_digests (
    load_id       bigint,
    split         integer,
    part          integer,
    target_schema varchar(255) not null,
    target_table  varchar(255) not null,
    is_committed  boolean not null default false,
    size          integer not null,
    content       longblob not null,
    primary key (load_id, split, part),
    index (target_schema, target_table)
);
