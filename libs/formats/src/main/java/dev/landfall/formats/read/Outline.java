package dev.landfall.formats.read;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A document of any size as a small tree, for finding what stands around its records. A list keeps its first few items
 * and its last, and an object its first fields.
 *
 * @param tree for XML, an object that holds the root element
 * @param several whether more values follow the first, as in JSON Lines
 * @param records the path that would be taken for XML's records; it throws {@link BadInput} if that is unclear
 */
public record Outline(JsonNode tree, boolean several, Supplier<String> records) {
    private static final int ITEMS = 16;
    private static final int FIELDS = 500;

    private static final int TEXT = 1 << 16;

    /** Reads JSON or XML, whichever the input's format says, or throws {@link BadInput}. */
    public static Outline of(Input input, ReadSettings settings) throws IOException {
        try (BoundedReader bytes = new BoundedReader(input.opener().open())) {
            if (input.format() == Format.XML) {
                XMLStreamReader xml = XmlDocument.parser(bytes, XmlDocument.charset(input, bytes, settings));
                while (!xml.isStartElement()) {
                    xml.next();
                }
                Element root = element(xml, bytes, 0);
                return new Outline(
                        JsonNodeFactory.instance.objectNode().set(root.name(), Element.json(List.of(root))),
                        false,
                        () -> XmlRecords.in(root, List.of()));
            }
            try (JsonParser json = JsonDocument.parser(bytes, settings.charset(input))) {
                JsonNode tree = json.nextToken() == null ? JsonNodeFactory.instance.missingNode() : value(json, bytes);
                return new Outline(tree, json.nextToken() != null, () -> "$");
            }
        } catch (XMLStreamException e) {
            throw XmlDocument.failure(e);
        } catch (JacksonException e) {
            throw JsonDocument.failure(e);
        }
    }

    private static JsonNode value(JsonParser json, BoundedReader bytes) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        JsonToken token = json.currentToken();
        bytes.passed();
        if (token == JsonToken.START_OBJECT) {
            ObjectNode object = nodes.objectNode();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                JsonNode field = value(json, bytes);
                if (object.size() < FIELDS) {
                    object.set(name, field);
                }
            }
            return object;
        } else if (token == JsonToken.START_ARRAY) {
            ArrayNode list = nodes.arrayNode();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                if (list.size() > ITEMS) {
                    list.remove(ITEMS);
                }
                list.add(value(json, bytes));
            }
            return list;
        } else if (token == JsonToken.VALUE_NUMBER_INT) {
            return nodes.numberNode(json.getBigIntegerValue());
        } else if (token.isBoolean()) {
            return nodes.booleanNode(token == JsonToken.VALUE_TRUE);
        } else if (token != JsonToken.VALUE_NULL) {
            return nodes.stringNode(new String(
                    json.getStringCharacters(), json.getStringOffset(), Math.min(json.getStringLength(), TEXT)));
        }
        return nodes.nullNode();
    }

    private static Element element(XMLStreamReader xml, BoundedReader bytes, int depth) throws XMLStreamException {
        bytes.passed();
        // With a budget of one, only the start tag is read.
        Element start = Element.read(xml, depth, new int[] {1});
        Map<String, List<Element>> children = new LinkedHashMap<>();
        StringBuilder text = new StringBuilder();
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isStartElement()) {
                Element child = element(xml, bytes, depth + 1);
                if (children.size() < FIELDS || children.containsKey(child.name())) {
                    List<Element> alike = children.computeIfAbsent(child.name(), name -> new ArrayList<>());
                    if (alike.size() > ITEMS) {
                        alike.remove(ITEMS);
                    }
                    alike.add(child);
                }
            } else if ((xml.isCharacters() || xml.getEventType() == XMLStreamConstants.CDATA) && text.length() < TEXT) {
                text.append(xml.getText());
            }
        }
        return new Element(
                start.name(),
                start.attributes(),
                children.values().stream().flatMap(List::stream).toList(),
                text.toString().strip(),
                start.nil());
    }
}
