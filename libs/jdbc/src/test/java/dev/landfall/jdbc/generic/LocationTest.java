package dev.landfall.jdbc.generic;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:sqlserver://h:1433;user=u;databaseName=a;encrypt=true | a | a   | jdbc:sqlserver://h:1433 a databasename=a
            jdbc:oracle:thin:scott@//h:1521/svc                        |   | svc | jdbc:oracle:thin:@//h:1521/svc
            jdbc:oracle:thin:@h:1521:sid                               |   | sid | jdbc:oracle:thin:@h:1521:sid
            jdbc:db2://h:50000/db:user=u;                              |   | db  | jdbc:db2://h:50000/db
            jdbc:trino://u@h:443?SSL=true                              |   | trino | jdbc:trino://h:443
            """)
    void aServerIsKnownByItsAddressAndDatabaseAlone(String url, String catalog, String name, String identity) {
        assertThat(Location.ofServer(url, catalog)).isEqualTo(new Location(name, identity));
    }
}
