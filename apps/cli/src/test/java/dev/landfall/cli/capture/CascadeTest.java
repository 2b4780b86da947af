package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.testkit.Churn;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The system properties {@code churn.rounds} and {@code churn.seed} make this test longer, or another. */
class CascadeTest {

    private static final List<String> TABLES = List.of("parent", "child", "grandchild", "orphan", "tagged", "tree");

    private final Random random = new Random(Churn.SEED);

    @Test
    void randomCascadesOfEveryKindReachTheTargetWithNoCopy() throws SQLException {
        try (Mirror mirror = new Mirror(
                        Kind.MARIADB,
                        "create table parent (id int primary key, tag varchar(9) collate utf8mb4_general_ci unique)",
                        "create table child (p int, n int, primary key (p, n), foreign key (p) references parent (id) on delete cascade on update cascade)",
                        "create table grandchild (p int, n int, m int, primary key (p, n, m), foreign key (p, n) references child (p, n) on delete cascade on update cascade)",
                        "create table orphan (id int primary key, p int, n int, foreign key (p, n) references child (p, n) on delete set null on update set null)",
                        "create table tagged (id int primary key, tag varchar(9) collate utf8mb4_general_ci, foreign key (tag) references parent (tag) on delete cascade on update cascade)",
                        "create table tree (id int primary key, up int, foreign key (up) references tree (id) on delete cascade)");
                Connection connection = mirror.source.connect();
                Statement statement = connection.createStatement()) {
            for (int i = 0; i < 300; i++) {
                statement.execute(insert());
            }
            mirror.start().awaitEqual("*");
            statement.execute("insert into tree values (-1, null)");
            mirror.await("select id from @tree where id < 0", "-1");
            for (int round = 0; round < Churn.ROUNDS; round++) {
                for (int i = 0; i < 400; i++) {
                    try {
                        statement.execute(random.nextInt(5) > 0 ? insert() : change());
                    } catch (SQLIntegrityConstraintViolationException refused) {
                        // The source has undone it, cascades and all.
                    }
                    if (random.nextInt(40) == 0) {
                        statement.execute("do sleep(0.05)");
                    }
                }
                mirror.awaitEqual(TABLES.toArray(String[]::new));
            }
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }

    private String insert() {
        int id = random.nextInt(200);
        String some = " order by rand(" + id + ") limit 1";
        return "insert ignore into "
                + switch (random.nextInt(6)) {
                    case 0 -> "parent values (%s, 'é''%s')".formatted(id % 20, id);
                    case 1 -> "child select id, " + id % 4 + " from parent" + some;
                    case 2 -> "grandchild select p, n, " + id % 4 + " from child" + some;
                    case 3 -> "orphan select " + id + ", p, n from child" + some;
                    case 4 -> "tagged select " + id + ", upper(tag) from parent" + some;
                    default ->
                        "tree values (%s, (select id from tree t where id between 0 and %s%s))".formatted(id, id, some);
                };
    }

    private String change() {
        int id = random.nextInt(20);
        return switch (random.nextInt(7)) {
            case 0 -> "delete from parent where id = " + id;
            case 1 -> "update parent set id = %s where id = %s".formatted(random.nextInt(20), id);
            case 2 -> "update parent set tag = 'b%s' where id = %s".formatted(random.nextInt(99), id);
            case 3 -> "delete from child where p = " + id + " limit 1";
            case 4 -> "update child set p = %s where p = %s".formatted(random.nextInt(20), id);
            case 5 -> "update grandchild set p = %s where p = %s".formatted(random.nextInt(20), id);
            default -> "delete from tree where id % 20 = " + id + " and up is not null";
        };
    }
}
