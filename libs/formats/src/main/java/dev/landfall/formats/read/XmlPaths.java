package dev.landfall.formats.read;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.NamedCells;
import dev.landfall.formats.record.Token;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathEvaluationResult;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/** Picks a model's columns out of a record's element. */
final class XmlPaths {

    private final Map<Model.Field, XPathExpression> paths = new LinkedHashMap<>();
    private final Document document;

    XmlPaths(List<Model.Field> columns) {
        try {
            document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
        for (Model.Field column : columns) {
            String path = column.path();
            try {
                if (path != null && path.matches("(/[^/]|\\.\\.).*")) {
                    throw new XPathExpressionException("it must start from the record, as in customer/@id");
                } else if (path != null) {
                    paths.put(
                            column, XPathFactory.newDefaultInstance().newXPath().compile(path));
                }
            } catch (XPathExpressionException e) {
                throw wrong(column, e);
            }
        }
    }

    void select(Element record, NamedCells fields) {
        Map<Node, Element> elements = new HashMap<>();
        Node root = document.appendChild(node(record, elements));
        paths.forEach((column, path) -> {
            try {
                add(path.evaluateExpression(root), column, elements, fields.field(column.field()));
            } catch (XPathExpressionException e) {
                throw wrong(column, e);
            }
        });
        document.removeChild(root);
    }

    private static void add(
            XPathEvaluationResult<?> result, Model.Field column, Map<Node, Element> elements, Cells cells) {
        if (result.value() instanceof XPathNodes nodes) {
            DataType type = column.type();
            boolean nested = type == null || type.kind().isJsonOrNested();
            List<Element> found = new ArrayList<>();
            for (Node node : nodes) {
                Element element = elements.get(node);
                // A price with a currency attribute is still a number.
                boolean whole =
                        element != null && (element.nil() || !element.children().isEmpty() || (nested && type != null));
                found.add(
                        element != null && whole
                                ? element
                                : new Element("", Map.of(), List.of(), node.getTextContent(), false));
            }
            if (found.isEmpty()) {
                cells.addNull();
            } else {
                Element.add(found, cells);
            }
        } else if (result.value() instanceof Double number) {
            cells.add(
                    Token.NUMBER,
                    Double.isFinite(number)
                            ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                            : null);
        } else {
            cells.add(Token.QUOTED, result.value().toString());
        }
    }

    private Node node(Element element, Map<Node, Element> elements) {
        org.w3c.dom.Element node = document.createElement(element.name());
        element.attributes().forEach(node::setAttribute);
        if (!element.text().isEmpty()) {
            node.setTextContent(element.text());
        }
        element.children().forEach(child -> node.appendChild(node(child, elements)));
        elements.put(node, element);
        return node;
    }

    private static LandfallException wrong(Model.Field column, XPathExpressionException e) {
        return LandfallException.usage("The path of the model's column %s cannot be used as an XPath: %s."
                .formatted(column.name(), requireNonNullElse(e.getCause(), e).getMessage()));
    }
}
