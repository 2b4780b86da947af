package dev.landfall.connector.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeNamesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT                         | int32
            Decimal( 10 , 2 )           | decimal(10,2)
            numeric (7)                 | decimal(7,0)
            double  precision           | float64
            char                        | char(1)
            varchar(20)                 | varchar(20)
            timestamp(3)                | local_datetime(3)
            timestamp with time zone    | instant
            """)
    void aNameIsReadInAnyCaseAndSpacing(String typed, String type) {
        assertThat(TypeNames.parse(typed)).hasToString(type);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "money", "decimal(2,3)", "decimal(0)", "varchar(0)", "varchar(5,2)", "time(7)", "int(11)"})
    void anUnknownNameOrAnImpossibleSizeIsRefused(String typed) {
        assertThatThrownBy(() -> TypeNames.parse(typed))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(typed);
    }
}
