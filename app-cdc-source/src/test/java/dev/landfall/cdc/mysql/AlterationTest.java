package dev.landfall.cdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.transform.ExcludedColumns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What is made of a statement must be what the server makes of it. */
class AlterationTest {
    private static final String TABLE =
            "create table t (id int primary key, a int, b varchar(5), `c d` enum('x', 'y'), e decimal(5, 2)) default charset latin1";

    private final TestDatabase test = TestServer.mariadb().newDatabase("alteration");
    private final Database database =
            Database.open(Endpoint.parse(Endpoint.Role.SOURCE, test.url()), MySqlDialect.INSTANCE, 2);
    private final Catalog catalog = new Catalog(
            new Server(database, true, true, false, false, ""),
            new MySqlSource(database),
            ExcludedColumns.of(Options.NONE));

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void commonClausesAreFollowedExactly() {
        Stream.of(
                        "add f tinyint unsigned first, add column g bigint after f, add h bool comment 'it''s, (odd)'",
                        "add f text character set utf8mb4, add g char collate gbk_bin, add h json, add i varchar(3) charset utf8",
                        "add f dec, add g numeric(7), add h datetime(0), add i timestamp(3) null, add j bit, add k year, add l blob",
                        "add f set('a\\\\b', \"it's \") /* first */ -- after a\n",
                        "change A b int, change b a varchar(9) first",
                        "rename column `c d` to `c``d`, drop column a, add a date after id",
                        "modify `c d` enum('x', 'y', 'z'), modify e decimal(9, 3) after id, modify id bigint not null",
                        "/*!50100 drop e */, add index (a), alter a set default 1, algorithm = copy",
                        "add (f int, g varchar(3), index (f))",
                        "add f varchar(3), default charset utf8mb4",
                        "engine InnoDB collate = utf8_bin comment 'charset', add column period int invisible, add vector date",
                        "add if not exists a date, drop if exists nothing, modify b text")
                .forEach(clauses -> assertThat(follows(clauses)).as(clauses).isTrue());
    }

    @Test
    void whatCanChangeValuesOrKeysIsNotFollowedExactly() {
        Stream.of(
                        "modify a int unsigned",
                        "modify a smallint",
                        "modify a int not null",
                        "modify b char(5)",
                        "modify b varchar(5) charset utf8mb4",
                        "modify `c d` enum('y', 'x')",
                        "modify e decimal(5, 1)",
                        "add f int as (a + 1)",
                        "add f enum(x'61', 0x62)",
                        "add f enum('中')",
                        "add f text(100)",
                        "add f varchar(3) charset binary",
                        "add f int default (a + 1)",
                        "drop primary key",
                        "drop id",
                        "convert to charset utf8mb4",
                        "add foreign key (a) references t (id) on delete cascade",
                        "engine = memory")
                .forEach(clauses -> assertThat(follows(clauses)).as(clauses).isFalse());
    }

    @Test
    void everydayClausesChangeNothing() {
        test.execute(TABLE);
        Stream.of(
                        "add constraint u unique (a), add constraint positive check (a > 0), add index i (b(2)) comment 'x', add fulltext ft (b)",
                        "alter index i ignored, rename index u to v, drop index ft, lock = shared",
                        "add constraint parent foreign key (a) references t (id) on delete restrict",
                        "drop foreign key parent, drop constraint positive, drop key v",
                        "comment = 'c' auto_increment 9 row_format = dynamic, stats_persistent = default, page_compressed = 0",
                        "alter column a drop default, order by a, b",
                        "disable keys, force",
                        "engine = MyISAM max_rows = 9 delay_key_write = 1",
                        "engine = InnoDB partition by hash (id) partitions 4",
                        "coalesce partition 1",
                        "partition by range (id) (partition p0 values less than (5), partition p1 values less than (9))",
                        "add partition (partition p2 values less than (20), partition p3 values less than maxvalue)",
                        "reorganize partition p0, p1 into (partition p0 values less than (9))",
                        "rebuild partition p0, p2",
                        "remove partitioning")
                .forEach(clauses ->
                        assertThat(alter(clauses).isExact()).as(clauses).isTrue());
    }

    @Test
    void aCascadeThatIsDroppedIsForgotten() {
        test.execute(TABLE, "alter table t add constraint up foreign key (a) references t (id) on delete cascade");
        assertThat(describe().cascades()).isNotEmpty();
        assertThat(alter("drop foreign key UP").result().orElseThrow().cascades())
                .isEmpty();
    }

    @Test
    void whatIsUnknownOrAmbiguousIsInDoubt() {
        test.execute(TABLE);
        Stream.of("frobnicate = 1", "add f int, transmute a", "change nothing f int", "rename column a to \uFFFD")
                .forEach(clauses -> assertThat(read(describe(), clauses).ambiguity())
                        .as(clauses)
                        .isPresent());
    }

    @Test
    void randomMovesAndRenamesEndInTheServersOrder() {
        Random random = new Random(1);
        int followed = 0;
        for (int i = 0; i < 60; i++) {
            List<String> names = new ArrayList<>(List.of("id", "a", "b", "f", "g"));
            Collections.shuffle(names, random);
            List<String> clauses = new ArrayList<>(List.of(
                    "add f int",
                    "add g int",
                    "modify id int not null",
                    "change a " + (i % 2 == 0 ? "a" : "e") + " int",
                    "drop e"));
            Collections.shuffle(clauses, random);
            clauses.replaceAll(clause -> clause.startsWith("drop")
                    ? clause
                    : clause
                            + List.of("", " first", " after " + names.remove(0)).get(random.nextInt(3)));
            try {
                assertThat(follows(String.join(", ", clauses)))
                        .as("%s", clauses)
                        .isTrue();
                followed++;
            } catch (IllegalStateException refused) {
                assertThat(refused).hasMessageContaining("Unknown column");
            }
        }
        assertThat(followed).isGreaterThan(20);
    }

    @Test
    void mySqlKeepsNoDisplayWidthButABooleans() {
        assertThat(Stream.of("tinyint(1)", "tinyint(2)", "tinyint(1) unsigned", "int(1)")
                        .map(type -> Definition.parse("c", new SqlTokens(type, true), "", false)
                                .orElseThrow()
                                .column()
                                .declaredType()))
                .containsExactly("tinyint(1)", "tinyint", "tinyint unsigned", "int");
    }

    /** Tells whether the clauses are followed exactly, and if so checks the result. */
    private boolean follows(String clauses) {
        test.execute("drop table if exists t", TABLE);
        return alter(clauses).isExact();
    }

    private Alteration alter(String clauses) {
        MySqlLogSchema before = describe();
        test.execute("alter table t " + clauses);
        Alteration alteration = read(before, clauses);
        assertThat(alteration.ambiguity()).as(clauses).isEmpty();
        if (alteration.isExact()) {
            assertThat(gist(alteration.result().orElseThrow())).as(clauses).isEqualTo(gist(describe()));
        }
        return alteration;
    }

    private Alteration read(MySqlLogSchema logSchema, String clauses) {
        return new Alteration(
                new Name(test.name(), "t"), logSchema, new SqlTokens(clauses, true).clauses(), true, true);
    }

    private MySqlLogSchema describe() {
        return catalog.adopt(new TablePath("", "t")).with(MySqlLogSchema.Trust.EXACT);
    }

    private static List<Object> gist(MySqlLogSchema logSchema) {
        return List.of(
                logSchema.schema().columns().stream()
                        .map(column -> List.of(column.name(), column.type(), column.declaredType(), column.nullable()))
                        .toList(),
                logSchema.charsets(),
                logSchema.charset(),
                logSchema.schema().key());
    }
}
