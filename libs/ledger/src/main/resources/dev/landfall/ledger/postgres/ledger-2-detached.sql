-- What a ledger has besides, when it is kept apart from its target.

-- With the load's id, the token names its commit in the target.
alter table _landfall.loads add commit_token varchar(32);

-- The JSON of a CommitIntent, from just before the target commits until the outcome has been recorded.
alter table _landfall.loads add commit_intent bytea;

alter table _landfall.splits add committable bytea;

-- The JSON of a CommitLog.LastCommit.
alter table _landfall.tables add last_commit bytea;

-- The digests of the rows that a cursor can read again. A table has those of one committed load, and of one in progress.
create table _landfall.row_digests (
    load_id       bigint,
    split         integer,
    part          integer,
    target_schema text not null,
    target_table  text not null,
    is_committed  boolean not null default false,
    size          integer not null,
    content       bytea not null,
    primary key (load_id, split, part)
);
create index on _landfall.row_digests (target_schema, target_table);
alter table _landfall.row_digests alter content set storage external;
