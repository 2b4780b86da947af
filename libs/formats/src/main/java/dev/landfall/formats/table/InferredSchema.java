package dev.landfall.formats.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.record.ReadSettings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What has been inferred of a table so far. A source keeps it with its position, so that its columns keep their types. */
public record InferredSchema(List<Known> columns) {

    public static final InferredSchema NONE = new InferredSchema(List.of());

    /**
     * One column.
     *
     * @param kind null while it has had no value and is in no table
     * @param spelling what its values have shown last of how they are written
     * @param empty true if it is text only because it had to be in the table before it had a value
     * @param type the whole type, if a file has stated it
     */
    public record Known(
            String name,
            @Nullable TypeKind kind,
            Spelling spelling,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean empty,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            DataType type) {
        Known(String name, @Nullable TypeKind kind, Spelling spelling, @Nullable Boolean empty) {
            this(name, kind, spelling, empty, null);
        }

        Known(String name, @Nullable TypeKind kind, Spelling spelling) {
            this(name, kind, spelling, null);
        }

        /** A column whose type a file has stated. Its kind is one that inference can go on from. */
        public static Known typed(String name, DataType type) {
            TypeKind kind = type.kind();
            TypeKind inferable = InferredColumns.isKept(kind) ? kind : kind.isNested() ? TypeKind.JSONB : TypeKind.TEXT;
            return new Known(name, inferable, Spelling.UNKNOWN, null, type);
        }

        /** The type that a file has stated, if it is one that inference never gives, such as a UUID or an array. */
        @Nullable
        DataType uninferableType() {
            return type == null || type.kind() == kind ? null : type;
        }

        /** The type that its values have had, if there were any. */
        public Optional<DataType> typeOfValues() {
            return Optional.ofNullable(type)
                    .or(() -> Optional.ofNullable(kindOfValues()).map(DataType::of));
        }

        /** The kind that its values have had, if there were any. */
        @Nullable
        TypeKind kindOfValues() {
            return Objects.equals(empty, true) ? null : kind;
        }
    }

    /** How a column's numbers and dates are written, as far as that is known. */
    public record Spelling(@Nullable Character decimalMark, ReadSettings.@Nullable DateOrder dateOrder) {

        static final Spelling UNKNOWN = new Spelling(null, null);

        Spelling or(Spelling other) {
            return new Spelling(
                    decimalMark == null ? other.decimalMark : decimalMark,
                    dateOrder == null ? other.dateOrder : dateOrder);
        }
    }

    public static InferredSchema parse(@Nullable String json) {
        return json == null ? NONE : JsonMapper.shared().readValue(json, InferredSchema.class);
    }

    public String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
