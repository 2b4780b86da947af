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
    static Clause read(SqlTokens words) {
        if (words.take("ADD")) {
            return add(words);
        } else if (words.take("DROP")) {
            return drop(words);
        } else if (words.take("RENAME", "COLUMN")) {
            return RENAME_COLUMN;
        } else if (words.peek().is("CHANGE") || words.peek().is("MODIFY")) {
            return CHANGE_COLUMN;
        } else if (words.take("REORGANIZE", "PARTITION")) {
            // A row whose value is in none of the new lists is lost.
            return words.skipPast("VALUES", "IN") ? REWRITE : HARMLESS;
        } else if (words.takeAny("CONVERT", "TRUNCATE", "EXCHANGE", "REPAIR", "DISCARD", "IMPORT")) {
            return REWRITE;
        } else if (words.take("RENAME")) {
            return words.takeAny("INDEX", "KEY") ? HARMLESS : UNKNOWN;
        } else if (words.takeAny(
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
        return options(words.ahead());
    }

    private static Clause add(SqlTokens words) {
        if (words.take("CONSTRAINT")) {
            words.take("IF", "NOT", "EXISTS");
            if (!words.ahead().takeAny("CHECK", "UNIQUE", "PRIMARY", "FOREIGN")) {
                words.next();
            }
        }
        if (words.take("UNIQUE")) {
            return ADD_UNIQUE;
        } else if (words.take("FOREIGN")) {
            return words.ahead().skipPast("CASCADE") || words.skipPast("SET") ? REWRITE : HARMLESS;
        } else if (words.take("PRIMARY") || isVersioning(words)) {
            return REWRITE;
        } else if (words.takeAny(INDEXES)
                || words.takeAny("CHECK", "PARTITION")
                || words.take("VECTOR", "INDEX")
                || words.take("VECTOR", "KEY")
                || isPeriod(words)) {
            return HARMLESS;
        }
        words.take("COLUMN");
        return ADD_COLUMN;
    }

    private static Clause drop(SqlTokens words) {
        if (words.takeAny("PRIMARY", "PARTITION") || isVersioning(words)) {
            return REWRITE;
        } else if (words.take("CHECK") || isPeriod(words)) {
            return HARMLESS;
        } else if (words.take("FOREIGN", "KEY")) {
            return DROP_FOREIGN_KEY;
        } else if (words.take("CONSTRAINT")) {
            return words.mentions("PRIMARY") ? REWRITE : DROP_CONSTRAINT;
        } else if (words.takeAny(INDEXES)) {
            return words.mentions("PRIMARY") ? REWRITE : DROP_INDEX;
        }
        words.take("COLUMN");
        return DROP_COLUMN;
    }

    private static boolean isVersioning(SqlTokens words) {
        return words.take("SYSTEM", "VERSIONING") || words.take("PERIOD", "FOR", "SYSTEM_TIME");
    }

    private static boolean isPeriod(SqlTokens words) {
        return words.take("PERIOD", "FOR") || words.take("PERIOD", "IF");
    }

    /** Table options need no commas between them, nor does partitioning after them. */
    private static Clause options(SqlTokens words) {
        Clause clause = HARMLESS;
        while (!words.atEnd() && !words.take("PARTITION", "BY") && !words.take("REMOVE", "PARTITIONING")) {
            words.takeAny("DEFAULT", "DATA", "INDEX");
            if (words.take("WITH", "VALIDATION") || words.take("WITHOUT", "VALIDATION")) {
                continue;
            } else if (words.take("WITH", "SYSTEM", "VERSIONING")) {
                return REWRITE;
            }
            boolean charset = words.take("CHARACTER", "SET") || words.takeAny("CHARSET", "COLLATE");
            String option = charset ? "" : words.next().text().toUpperCase(Locale.ROOT);
            words.take("=");
            String value = words.next().text().toUpperCase(Locale.ROOT);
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
