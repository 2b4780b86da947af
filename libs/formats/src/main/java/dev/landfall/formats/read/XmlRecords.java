package dev.landfall.formats.read;

import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Finds which elements of an XML document are its records, and refuses a document in which others might be too. */
final class XmlRecords {

    /** So many elements of one name are a list of records, wherever they stand. */
    private static final int MANY = 10;

    private static final int MOST_NAMES = 100_000;

    /** The elements of one name under one parent. */
    private record Group(String path, List<Element> elements) {

        static Stream<Group> under(Element parent, String path) {
            return parent.byName().entrySet().stream()
                    .map(alike -> new Group(path + "/" + alike.getKey(), alike.getValue()));
        }

        Stream<Group> children() {
            return under(first(), path);
        }

        Stream<Group> descendants() {
            return children().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
        }

        Element first() {
            return elements.get(0);
        }

        boolean repeats() {
            return elements.size() > 1;
        }

        Set<String> fields() {
            Set<String> fields = new HashSet<>(first().attributes().keySet());
            fields.addAll(first().byName().keySet());
            return fields;
        }
    }

    private XmlRecords() {}

    /**
     * Reads a whole document into a small tree: the first element of each name under a parent stands for all of them,
     * and is listed as often as they come, up to {@link #MANY} times.
     */
    static Element skim(XMLStreamReader xml, BoundedReader bytes) throws XMLStreamException {
        while (!xml.isStartElement()) {
            xml.next();
        }
        return skim(xml, bytes, 0, new int[] {MOST_NAMES});
    }

    private static Element skim(XMLStreamReader xml, BoundedReader bytes, int depth, int[] budget)
            throws XMLStreamException {
        if (--budget[0] < 0) {
            throw new BadInput(
                    "its elements have too many names to tell which are its records. Name them with --records");
        }
        // With a budget of one, only the start tag is read.
        Element start = Element.read(xml, depth, new int[] {1});
        Map<String, List<Element>> children = new LinkedHashMap<>();
        boolean anyText = false;
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            bytes.passed();
            if (!xml.isStartElement()) {
                anyText |= xml.isCharacters() && !xml.isWhiteSpace();
                continue;
            }
            List<Element> alike = children.computeIfAbsent(xml.getLocalName(), name -> new ArrayList<>());
            if (alike.isEmpty()) {
                alike.add(skim(xml, bytes, depth + 1, budget));
                continue;
            } else if (alike.size() < MANY) {
                alike.add(alike.get(0));
            }
            skip(xml, bytes, depth + 1);
        }
        return new Element(
                start.name(),
                start.attributes(),
                children.values().stream().flatMap(List::stream).toList(),
                anyText ? "text" : "",
                start.nil());
    }

    private static void skip(XMLStreamReader xml, BoundedReader bytes, int depth) throws XMLStreamException {
        for (int open = 1; open > 0; bytes.passed()) {
            int event = xml.next();
            open += event == XMLStreamConstants.START_ELEMENT ? 1 : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
            if (depth + open > Limits.NESTING + 1) {
                throw Limits.nestedTooDeeply();
            }
        }
    }

    /** The path of the elements that repeat, inside whatever only holds them. */
    static String in(Element root, List<Model.Field> declared) {
        Group top = new Group("/" + root.name(), List.of(root));
        Group records = likeliest(top);
        if (!records.repeats() && records.first().isSimple()) {
            return records.path() + "/*";
        }
        List<String> lists = Stream.of(Stream.of(records), rivals(top, records), meantByModel(records, declared))
                .flatMap(groups -> groups)
                .map(Group::path)
                .toList();
        if (lists.size() > 1) {
            throw Envelope.severalLists(lists);
        }
        return records.path();
    }

    /** An element with nothing in it stands for a list that is empty. */
    private static Group likeliest(Group parent) {
        List<Group> complex = parent.children()
                .filter(group -> group.repeats() || !group.first().isSimple())
                .toList();
        List<Group> repeated = complex.stream().filter(Group::repeats).toList();
        List<Group> holders = complex.stream()
                .filter(group -> !group.repeats() && onlyHolds(group.first()))
                .filter(group ->
                        complex.size() == 1 || !Envelope.describes(group.first().name()))
                .toList();
        List<Group> likely = !repeated.isEmpty() ? repeated : !holders.isEmpty() ? holders : complex;
        if (likely.isEmpty()) {
            return parent.first().children().isEmpty()
                    ? new Group(parent.path(), List.of(new Element("", Map.of(), List.of(), "", false)))
                    : parent;
        } else if (likely.size() > 1) {
            throw Envelope.severalLists(likely.stream().map(Group::path).toList());
        }
        Group chosen = likely.get(0);
        if (!chosen.repeats() && Envelope.describes(chosen.first().name())) {
            List<Group> empty = parent.children()
                    .filter(group ->
                            group.first().isSimple() && group.first().text().isEmpty())
                    .toList();
            if (empty.size() == 1) {
                return empty.get(0);
            }
        }
        return repeated.isEmpty() && !holders.isEmpty() ? likeliest(chosen) : chosen;
    }

    private static boolean onlyHolds(Element element) {
        return element.attributes().isEmpty()
                && element.byName().size() == 1
                && !element.children().get(0).isSimple();
    }

    /** The other lists outside the records, and the single elements that have the records' name or fields. */
    private static Stream<Group> rivals(Group parent, Group records) {
        if (parent.path().equals(records.path())) {
            return Stream.empty();
        }
        boolean holdsOneList = parent.first().byName().size() == 1;
        return parent.children().flatMap(group -> {
            if ((records.path() + "/").startsWith(group.path() + "/")) {
                return rivals(group, records);
            } else if (Envelope.describes(group.first().name())) {
                return Stream.empty();
            }
            boolean list = group.elements().size() >= MANY
                    || (group.repeats() && !group.first().isSimple() && (holdsOneList || !records.repeats()));
            return list || isAlike(group, records) ? Stream.of(group) : rivals(group, records);
        });
    }

    private static boolean isAlike(Group one, Group other) {
        Set<String> fields = one.fields();
        Set<String> others = other.fields();
        long shared = fields.stream().filter(others::contains).count();
        return one.first().name().equals(other.first().name())
                || (shared > 0 && fields.equals(others))
                || (shared > 1 && shared * 2 > Math.min(fields.size(), others.size()));
    }

    /** A model leaves out what it does not name, and that must not be the very list that it describes. */
    private static Stream<Group> meantByModel(Group records, List<Model.Field> declared) {
        long found = Envelope.columnsFound(declared, records.fields());
        return records.repeats() || declared.isEmpty()
                ? Stream.empty()
                : records.descendants().filter(group -> Envelope.columnsFound(declared, group.fields()) > found);
    }
}
