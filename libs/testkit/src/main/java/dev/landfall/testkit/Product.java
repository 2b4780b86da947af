package dev.landfall.testkit;

import java.util.List;

/** What differs between the database products, wherever their server runs. */
enum Product {
    POSTGRES(
            "postgresql",
            "postgres",
            "SET TIME ZONE 'UTC'",
            List.of("--fsync=off", "--full_page_writes=off", "--max_connections=200", "--timezone=UTC")),
    MARIADB(
            "mariadb",
            "mysql",
            "SET time_zone = '+00:00'",
            List.of(
                    "--character-set-server=utf8mb4",
                    "--max-allowed-packet=64M",
                    "--local-infile=1",
                    "--max-connections=200",
                    "--skip-name-resolve",
                    "--innodb-flush-log-at-trx-commit=2",
                    "--innodb-doublewrite=0",
                    "--debug-no-sync"));

    final String scheme;
    final String adminDatabase;
    final String useUtc;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    final List<String> serverArgs;

    Product(String scheme, String adminDatabase, String useUtc, List<String> serverArgs) {
        this.scheme = scheme;
        this.adminDatabase = adminDatabase;
        this.useUtc = useUtc;
        this.serverArgs = serverArgs;
    }

    String adminUser() {
        return this == POSTGRES ? "postgres" : "root";
    }
}
