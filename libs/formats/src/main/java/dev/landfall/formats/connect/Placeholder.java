package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Recognises what Debezium sends in place of a large value that an update did not change. */
final class Placeholder {
    private final Set<String> strings;
    private final Set<Json> collections;
    private final int longest;
    private final byte[] bytes;

    Placeholder(String text) {
        bytes = text.getBytes(UTF_8);
        // Bytes are written as base64, or as a string by the connector's binary.handling.mode.
        strings = Set.copyOf(List.of(
                text,
                Base64.getEncoder().encodeToString(bytes),
                Base64.getUrlEncoder().encodeToString(bytes),
                HexFormat.of().formatHex(bytes),
                new Json.Members(Map.of(text, new Json.Text(text))).spelt()));
        List<Json> forms = new ArrayList<>();
        strings.forEach(string -> forms.add(new Json.Items(List.of(new Json.Text(string)))));
        forms.add(new Json.Items(
                List.of(new Json.Text(UUID.nameUUIDFromBytes(bytes).toString()))));
        forms.add(new Json.Members(Map.of(text, new Json.Text(text))));
        collections = Set.copyOf(forms);
        longest = strings.stream().mapToInt(String::length).max().orElseThrow();
    }

    boolean matches(Json value, ConnectSchema field) {
        if (value instanceof Json.Items array
                && field.type().equals("array")
                && array.items().size() == bytes.length
                && isItsBytes(array.items(), field.part("items"))) {
            return true;
        }
        if (value instanceof Json.Text string) {
            return string.text().length() <= longest && strings.contains(string.text());
        }
        return (value instanceof Json.Items || value instanceof Json.Members) && collections.contains(value);
    }

    /** An array of any kind of number gets one item for each of the placeholder's bytes. */
    private boolean isItsBytes(List<Json> items, ConnectSchema item) {
        ValueReader reader = ValueReaders.of(item, false);
        try {
            for (int i = 0; i < bytes.length; i++) {
                Json value = items.get(i);
                String number = value instanceof Json.Digits digits
                        ? digits.text()
                        : reader.type().kind() == TypeKind.DECIMAL ? reader.text(value) : null;
                if (number == null || new BigDecimal(number).compareTo(BigDecimal.valueOf(bytes[i])) != 0) {
                    return false;
                }
            }
            return true;
        } catch (Malformed | NumberFormatException e) {
            // Whether such an item rejects its row is for the column's reader to say.
            return false;
        }
    }
}
