package dev.landfall.cdc.mysql;

import java.util.Locale;
import java.util.Set;

/** What a clause of ALTER TABLE does, as far as its words alone tell. */
enum Clause {
    /** It changes neither rows, nor columns, nor keys. */
    HARMLESS,
    ADD_COLUMN,
    DROP_COLUMN,
    RENAME_COLUMN,
    CHANGE_COLUMN,
    /** A table with no primary key goes by a unique index. */
    ADD_UNIQUE,
    DROP_INDEX,
    DROP_FOREIGN_KEY,
    /** Of any kind. */
    DROP_CONSTRAINT,
    /** Table options, among them the character set of later columns. */
    CHARSET,
    /** It leaves the columns their names, and may change rows, types, keys or cascades. */
    REWRITE,
    UNKNOWN;

    private static final String[] INDEXES = {"INDEX", "KEY", "FULLTEXT", "SPATIAL"};

    /** Each takes one value. */
    private static final Set<String> OPTIONS = Set.of("""
            ALGORITHM AUTO_INCREMENT AUTOEXTEND_SIZE AVG_ROW_LENGTH CHECKSUM COMMENT COMPRESSION CONNECTION DELAY_KEY_WRITE
            DIRECTORY ENCRYPTED ENCRYPTION ENCRYPTION_KEY_ID ENGINE_ATTRIBUTE IETF_QUOTES INSERT_METHOD KEY_BLOCK_SIZE LOCK
            MAX_ROWS MIN_ROWS PACK_KEYS PAGE_CHECKSUM PAGE_COMPRESSED PAGE_COMPRESSION_LEVEL PASSWORD ROW_FORMAT SECONDARY_ENGINE
            SECONDARY_ENGINE_ATTRIBUTE STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES STORAGE TABLE_CHECKSUM TABLESPACE
            TRANSACTIONAL""".split("\\s+", -1));

    private static final Set<String> LASTING_ENGINES = Set.of("INNODB", "MYISAM", "ARIA");

    /** Moves past the keywords, to the name of a column or constraint if the clause has one. */
    static Clause read(SqlTokens tokens) {
        if (tokens.take("ADD")) {
            return add(tokens);
        } else if (tokens.take("DROP")) {
            return drop(tokens);
        } else if (tokens.take("RENAME", "COLUMN")) {
            return RENAME_COLUMN;
        } else if (tokens.peek().is("CHANGE") || tokens.peek().is("MODIFY")) {
            return CHANGE_COLUMN;
        } else if (tokens.take("REORGANIZE", "PARTITION")) {
            // A row whose value is in none of the new lists is lost.
            return tokens.skipPast("VALUES", "IN") ? REWRITE : HARMLESS;
        } else if (tokens.takeAny("CONVERT", "TRUNCATE", "EXCHANGE", "REPAIR", "DISCARD", "IMPORT")) {
            return REWRITE;
        } else if (tokens.take("RENAME")) {
            return tokens.takeAny("INDEX", "KEY") ? HARMLESS : UNKNOWN;
        } else if (tokens.takeAny(
                "ALTER",
                "ORDER",
                "FORCE",
                "DISABLE",
                "ENABLE",
                "COALESCE",
                "REBUILD",
                "OPTIMIZE",
                "ANALYZE",
                "CHECK",
                "UPGRADE",
                "SECONDARY_LOAD",
                "SECONDARY_UNLOAD")) {
            return HARMLESS;
        }
        return options(tokens.ahead());
    }

    private static Clause add(SqlTokens tokens) {
        if (tokens.take("CONSTRAINT")) {
            tokens.take("IF", "NOT", "EXISTS");
            if (!tokens.ahead().takeAny("CHECK", "UNIQUE", "PRIMARY", "FOREIGN")) {
                tokens.next();
            }
        }
        if (tokens.take("UNIQUE")) {
            return ADD_UNIQUE;
        } else if (tokens.take("FOREIGN")) {
            return tokens.ahead().skipPast("CASCADE") || tokens.skipPast("SET") ? REWRITE : HARMLESS;
        } else if (tokens.take("PRIMARY") || isVersioning(tokens)) {
            return REWRITE;
        } else if (tokens.takeAny(INDEXES)
                || tokens.takeAny("CHECK", "PARTITION")
                || tokens.take("VECTOR", "INDEX")
                || tokens.take("VECTOR", "KEY")
                || isPeriod(tokens)) {
            return HARMLESS;
        }
        tokens.take("COLUMN");
        return ADD_COLUMN;
    }

    private static Clause drop(SqlTokens tokens) {
        if (tokens.takeAny("PRIMARY", "PARTITION") || isVersioning(tokens)) {
            return REWRITE;
        } else if (tokens.take("CHECK") || isPeriod(tokens)) {
            return HARMLESS;
        } else if (tokens.take("FOREIGN", "KEY")) {
            return DROP_FOREIGN_KEY;
        } else if (tokens.take("CONSTRAINT")) {
            return tokens.mentions("PRIMARY") ? REWRITE : DROP_CONSTRAINT;
        } else if (tokens.takeAny(INDEXES)) {
            return tokens.mentions("PRIMARY") ? REWRITE : DROP_INDEX;
        }
        tokens.take("COLUMN");
        return DROP_COLUMN;
    }

    private static boolean isVersioning(SqlTokens tokens) {
        return tokens.take("SYSTEM", "VERSIONING") || tokens.take("PERIOD", "FOR", "SYSTEM_TIME");
    }

    private static boolean isPeriod(SqlTokens tokens) {
        return tokens.take("PERIOD", "FOR") || tokens.take("PERIOD", "IF");
    }

    /** Table options need no commas between them, nor does partitioning after them. */
    private static Clause options(SqlTokens tokens) {
        Clause clause = HARMLESS;
        while (!tokens.atEnd() && !tokens.take("PARTITION", "BY") && !tokens.take("REMOVE", "PARTITIONING")) {
            tokens.takeAny("DEFAULT", "DATA", "INDEX");
            if (tokens.take("WITH", "VALIDATION") || tokens.take("WITHOUT", "VALIDATION")) {
                continue;
            } else if (tokens.take("WITH", "SYSTEM", "VERSIONING")) {
                return REWRITE;
            }
            boolean charset = tokens.take("CHARACTER", "SET") || tokens.takeAny("CHARSET", "COLLATE");
            String option = charset ? "" : tokens.next().text().toUpperCase(Locale.ROOT);
            tokens.take("=");
            String value = tokens.next().text().toUpperCase(Locale.ROOT);
            if (charset) {
                clause = clause == REWRITE ? clause : CHARSET;
            } else if (option.equals("ENGINE")) {
                clause = LASTING_ENGINES.contains(value) ? clause : REWRITE;
            } else if (!OPTIONS.contains(option)) {
                return UNKNOWN;
            }
        }
        return clause;
    }

    /** Whether the table's rows and its cascades stay as they are. */
    boolean keepsRows() {
        return this == HARMLESS || this == ADD_UNIQUE || this == DROP_INDEX || this == CHARSET;
    }
}
