package dev.landfall.testkit;

import java.util.List;

/** The database servers that tests run, and what differs between them wherever they run. */
enum Product {
    POSTGRES("postgresql", "postgres:15"),
    POSTGRES_18("postgresql", "postgres:18"),
    MARIADB("mariadb", "mariadb:10.11"),
    MYSQL("mysql", "mysql:8.4");

    final String scheme;
    final String image;

    Product(String scheme, String image) {
        this.scheme = scheme;
        this.image = image;
    }

    boolean isPostgres() {
        return this == POSTGRES || this == POSTGRES_18;
    }

    String adminUser() {
        return isPostgres() ? "postgres" : "root";
    }

    String adminDatabase() {
        return isPostgres() ? "postgres" : "mysql";
    }

    String useUtc() {
        return isPostgres() ? "SET TIME ZONE 'UTC'" : "SET time_zone = '+00:00'";
    }

    /** What the server logs once it takes logins. */
    String readyLine() {
        return isPostgres() ? "ready to accept" : "ready for connections";
    }

    List<String> serverArgs() {
        return switch (this) {
            case POSTGRES, POSTGRES_18 ->
                List.of("--fsync=off", "--full_page_writes=off", "--max_connections=200", "--timezone=UTC");
            case MARIADB ->
                List.of(
                        "--character-set-server=utf8mb4",
                        "--max-allowed-packet=64M",
                        "--local-infile=1",
                        "--max-connections=200",
                        "--skip-name-resolve",
                        "--innodb-flush-log-at-trx-commit=2",
                        "--innodb-doublewrite=0",
                        "--debug-no-sync");
            case MYSQL ->
                List.of(
                        "--character-set-server=utf8mb4",
                        "--collation-server=utf8mb4_0900_ai_ci",
                        "--local-infile=1",
                        "--gtid-mode=ON",
                        "--enforce-gtid-consistency=ON",
                        "--mysqlx=OFF",
                        "--skip-name-resolve",
                        "--sync-binlog=0",
                        "--innodb-flush-log-at-trx-commit=2");
        };
    }
}
