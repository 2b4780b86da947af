package dev.landfall.cli.job;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder for jobs, and a MariaDB source with the table {@code t}. */
abstract class DataxFixture {
    final TestDatabase source = TestServer.mariadb().newDatabase("source");
    JobFiles jobs;

    @BeforeEach
    void fillTheSource(@TempDir Path folder) {
        jobs = new JobFiles(folder);
        source.execute(
                "create table t (id int primary key, name varchar(20), n int)",
                "insert into t values (1, 'one', 10), (2, 'two', 20), (3, null, 30)");
    }

    static TestDatabase target(String product, String... setUp) {
        TestDatabase target =
                (product.equals("mysql") ? TestServer.mariadb() : TestServer.postgres()).newDatabase("warehouse");
        target.execute(setUp);
        return target;
    }
}
