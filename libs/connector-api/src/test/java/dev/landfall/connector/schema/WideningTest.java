package dev.landfall.connector.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {
    private static DataType type(String text) {
        String[] parts = text.split("[(:)]", -1);
        TypeKind kind = TypeKind.valueOf(parts[0].toUpperCase(Locale.ROOT));
        return parts.length == 1
                ? DataType.of(kind)
                : new DataType(kind, Integer.parseInt(parts[1]), parts.length > 3 ? Integer.parseInt(parts[2]) : 0, "");
    }

    @ParameterizedTest
    @CsvSource({
        "int32, int64, int64",
        "int64, int16, int64",
        "int64, decimal(20:0), decimal(20:0)",
        "int32, decimal(5:2), decimal(12:2)",
        "decimal(10:2), decimal(8:4), decimal(12:4)",
        "decimal(10:2), decimal, decimal",
        "int32, float32, float64",
        "varchar(9), varchar(3), varchar(9)",
        "char(9), varchar(3), text",
        "int32, varchar(20), varchar(20)",
        "int64, varchar(5), text",
        "date, local_datetime(0), local_datetime(0)",
        "instant(3), instant, instant",
        "int64, float64,",
        "local_datetime, instant,",
        "bytes, text,",
        "int32, date,"
    })
    void theCommonTypeHoldsBothOrThereIsNone(String current, String incoming, @Nullable String common) {
        assertThat(Widening.common(type(current), type(incoming)))
                .isEqualTo(Optional.ofNullable(common).map(WideningTest::type));
    }
}
