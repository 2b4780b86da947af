package dev.landfall.connector.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeNames;
import dev.landfall.connector.schema.Widening;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class NestedRulesTest {
    /** A name that starts with "pg " is a NATIVE type. */
    private static DataType type(String name) {
        return name.startsWith("pg ") ? DataType.nativeType(name.substring(3)) : TypeNames.parse(name);
    }

    private static RowBatch convert(RowBatch batch, DataType to) {
        return RowConverter.between(batch.schema(), List.of(to), ColumnFormats.NONE)
                .convert(batch);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            int[] | bigint[] | [1,null] | [1,null]
            int[] | smallint[] | [1,70000] | !has an element that is out of range
            struct<a: int, b: text> | struct<b: text, c: date, a: bigint> | {"a":1,"b":"x"} | {"b":"x","c":null,"a":1}
            struct<a: int, b: text> | struct<a: int> | {"a":1} | {"a":1}
            struct<a: int, b: text> | struct<a: int> | {"b":""} | !has a field b that the struct lacks
            map<text, int> | map<int, int> | {"1":1,"01":2} | !has the same key twice
            double[] | json | [0.1,"NaN","-Infinity",-0.0] | [0.1,"NaN","-Infinity",-0.0]
            double[] | jsonb | [-0.0] | ["-0.0"]
            numeric[] | json | [123456789012345678901234567890.10] | [123456789012345678901234567890.10]
            map<date, bytes> | text | {"2020-01-01":"\\\\x00"} | {"2020-01-01":"\\\\x00"}
            json[] | json | ["{\\"a\\": 1}"] | [{"a": 1}]
            json[] | json | ["1,2"] | !has a part that should be JSON, but is not
            json | json[] | [{"a": [1]}, "x", 1.50, null] | ["{\\"a\\": [1]}","\\"x\\"","1.50",null]
            text | struct<at: timestamptz> | {"at":"2020-01-01T02:00:00+02:00"} | {"at":"2020-01-01 00:00:00+00"}
            text | struct<a: int> | {"a":1,"a":2} | !has the field a twice
            text | struct<a: int> | {"b":1} | !has a field that the struct lacks
            text | int[] | [1] [2] | !is not JSON
            text | int[] | {"a":1} | !is not a JSON array
            text | int[] | [[1]] | !has an element that is an array or an object
            jsonb | int[] | null | !is JSON's null, which differs from NULL
            text[] | pg text[] | ["a","","null","b,\\"",null] | {a,"","null","b,\\"",NULL}
            jsonb | pg integer[] | [1, 2] | {1,2}
            pg integer[] | bigint[] | {1,NULL} | [1,null]
            pg integer[] | int[][] | {{1},{2}} | [[1],[2]]
            pg integer[] | int[][] | {} | []
            pg integer[] | int[] | {{1},{2}} | !has more dimensions
            pg integer[] | int[][] | {1} | !has fewer dimensions
            pg integer[] | int[] | [0:0]={1} | !has a lower bound other than 1
            pg integer[] | json | {{1},{2}} | [[1],[2]]
            pg integer[] | json | [0:0]={1} | "[0:0]={1}"
            pg integer[] | text | {{1},{2}} | {{1},{2}}
            pg box[] | json | {(1,1),(0,0);NULL} | ["(1,1),(0,0)",null]
            """)
    void aValueArrivesWholeOrIsRejected(String from, String to, String value, String expected) {
        RowBatch given = Samples.parsed(type(from), value);

        assertThat(given.size()).isOne();
        assertThat(Samples.outcome(convert(given, type(to)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"int[] | int", "int | int[]", "int[] | map<int, int>", "uuid[] | date[]", "int[][] | pg integer[]"
            })
    void aPairThatMakesNoSenseIsRefused(String from, String to) {
        assertThatThrownBy(() -> convert(Samples.parsed(type(from), null), type(to)))
                .isInstanceOf(LandfallException.class);
    }

    @Test
    void anyNestedValueComesBackFromJsonAndItsTypeFromStorage() {
        Random random = new Random(8);
        for (int i = 0; i < 200; i++) {
            DataType type = DataType.array(Samples.randomType(random, 4));
            RowBatch batch = Samples.random(type, random, 20);

            RowBatch back = convert(convert(batch, DataType.of(i % 2 == 0 ? TypeKind.JSON : TypeKind.JSONB)), type);

            assertThat(back.rejects()).as("%s", type).isEmpty();
            for (int row = 0; row < batch.size(); row++) {
                assertThat(back.texts(row)).as("%s", type).isEqualTo(batch.texts(row));
            }
            assertThat(JsonMapper.shared().readValue(JsonMapper.shared().writeValueAsString(type), DataType.class))
                    .isEqualTo(type);
        }
    }

    @Test
    void aTypeThatIsNotNestedIsStoredAsItAlwaysWas() {
        assertThat(JsonMapper.shared().writeValueAsString(type("varchar(5)")))
                .isEqualTo("{\"kind\":\"VARCHAR\",\"size\":5,\"scale\":0,\"nativeName\":\"\"}");
    }

    @Test
    void aCompositesTextIsStillTextButCanBeReadAsAStruct() {
        DataType struct = type("struct<a: int, b: text, c: text[]>");
        DataType composite = type("text").withStructure(struct);

        assertThat(composite).isEqualTo(type("text")).hasToString("text");
        assertThat(NestedTypes.structureOf(composite)).isEqualTo(struct);
        assertThat(Samples.outcome(convert(Samples.parsed(composite, "(,\"\",\"{\"\"x y\"\"}\")"), struct)))
                .isEqualTo("{\"a\":null,\"b\":\"\",\"c\":[\"x y\"]}");
        assertThat(Samples.outcome(convert(Samples.parsed(composite, "(1,b,{},4)"), struct)))
                .isEqualTo("!has more fields");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int[] | bigint[] | array<int64>
            struct<b: int> | struct<a: text, b: int> | struct<b: int32, a: text>
            struct<a: int, b: real[]> | struct<b: double[], c: date> | struct<a: int32, b: array<float64>, c: date>
            map<int, varchar(2)> | map<smallint, varchar(9)> | map<int32, varchar(9)>
            json | int[] | json
            int[] | date[] |
            int[] | struct<element: int> |
            """)
    void nestedTypesWidenMemberByMember(String current, String incoming, String common) {
        assertThat(Widening.common(type(current), type(incoming))
                        .map(DataType::toString)
                        .orElse(null))
                .isEqualTo(common);
    }

    @Test
    void namesNestUpToTheLimit() {
        assertThat(type("STRUCT < Id int, \"a \"\"b\"\", <c>\":map<text,numeric(5, 2)[]> >"))
                .hasToString("struct<Id: int32, \"a \"\"b\"\", <c>\": map<text, array<decimal(5,2)>>>");
        DataType deepest = type("int" + "[]".repeat(DataType.MAX_DEPTH));
        String value = "[".repeat(DataType.MAX_DEPTH) + 1 + "]".repeat(DataType.MAX_DEPTH);

        assertThat(Samples.outcome(Samples.parsed(deepest, value))).isEqualTo(value);
        assertThatThrownBy(() -> DataType.array(deepest)).hasMessageContaining("at most 32 deep");
        for (String wrong : List.of(
                "array<>", "map<int>", "struct<a>", "struct<a int, a int>", "array<int>>", "int" + "[]".repeat(9999))) {
            assertThatThrownBy(() -> type(wrong)).isExactlyInstanceOf(IllegalArgumentException.class);
        }
    }
}
