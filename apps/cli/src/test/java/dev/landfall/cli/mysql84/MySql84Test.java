package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/**
 * The tests on Oracle's MySQL. The server is slow to start where it is emulated, so they share one: each class of checks
 * in this package is run by a {@code @Nested} class here that extends it.
 */
class MySql84Test {
    @Test
    void theServerIsMySql84() {
        assertThat(TestServer.mysql().newDatabase("version").value("select version()"))
                .startsWith("8.4.");
    }

    @Nested
    class Capture extends CaptureChecks {}

    @Nested
    class BinlogFormats extends BinlogFormatChecks {}

    @Nested
    class Grants extends GrantsChecks {}

    @Nested
    class Types extends TypesChecks {}

    @Nested
    class Modes extends ModesChecks {}

    @Nested
    class InferredTypes extends InferredTypesChecks {}

    @Nested
    class PrimaryKeys extends PrimaryKeyChecks {}

    @Nested
    class Status extends StatusChecks {}
}
