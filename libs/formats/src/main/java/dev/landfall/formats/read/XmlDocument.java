package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Limits;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/** The records of one XML document, of any size. Its parser has no means of reading a DTD, so no entity loads anything. */
final class XmlDocument implements RecordReader {

    private static final XMLInputFactory PARSERS = new InputFactoryImpl();
    private static final int MOST_ELEMENTS = 1_000_000;
    private static final Pattern DECLARED = Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    static {
        PARSERS.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    }

    private final BoundedReader bytes;
    private final XMLStreamReader xml;
    private final Pattern path;
    private final XmlFields fields;
    private final @Nullable String told;
    private final Deque<String> open = new ArrayDeque<>(List.of(""));
    private final Set<String> leftOut = new TreeSet<>();
    private boolean anyValueOutside;
    private boolean found;

    private XmlDocument(
            BoundedReader bytes, XMLStreamReader xml, String records, ReadSettings settings, XmlFields fields) {
        this.bytes = bytes;
        this.xml = xml;
        this.path = path(records);
        this.fields = fields;
        this.told = settings.records();
    }

    static RecordReader open(Input input, BoundedReader bytes, ReadSettings settings, Names names) throws IOException {
        return open(input, bytes, settings, new XmlFields(settings, names), false);
    }

    /** @param message whether the document is more likely one record than a list of one */
    static RecordReader open(Input input, BoundedReader bytes, ReadSettings settings, XmlFields fields, boolean message)
            throws IOException {
        if (start(bytes).isEmpty()) {
            return new JsonLines(new Lines(bytes, UTF_8), settings, Names.declared(List.of()));
        }
        Charset charset = charset(input, bytes, settings);
        try {
            String records = settings.records() == null && message ? "/*" : settings.records();
            if (records != null) {
                return new XmlDocument(bytes, parser(bytes, charset), records, settings, fields);
            }
            try (bytes) {
                records = XmlRecords.in(XmlRecords.skim(parser(bytes, charset), bytes), settings.declared());
            }
            BoundedReader again = new BoundedReader(input.opener().open());
            return new XmlDocument(again, parser(again, charset), records, settings, fields);
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    private static String start(BoundedReader bytes) throws IOException {
        bytes.mark(256);
        String start = new String(bytes.readNBytes(256), ISO_8859_1);
        bytes.reset();
        return start;
    }

    static Charset charset(Input input, BoundedReader bytes, ReadSettings settings) throws IOException {
        Matcher declared = DECLARED.matcher(start(bytes));
        return settings.encoding() == null && declared.lookingAt() && Charset.isSupported(declared.group(1))
                ? Charset.forName(declared.group(1))
                : settings.charset(input);
    }

    static XMLStreamReader parser(BoundedReader bytes, Charset charset) throws IOException, XMLStreamException {
        return PARSERS.createXMLStreamReader(Readers.text(bytes, charset));
    }

    private static Pattern path(String typed) {
        if (!typed.matches("(/{0,2}([\\p{L}_][\\p{L}\\d_.:-]*+|\\*))++")) {
            throw LandfallException.usage(
                    "For XML, --records takes elements' names, as in /shop/orders/order or //order, not " + typed
                            + ".");
        }
        return Pattern.compile(Pattern.compile("//|\\*|[^/*]+")
                .matcher(typed.startsWith("/") ? typed : "//" + typed)
                .replaceAll(step -> Matcher.quoteReplacement(
                        switch (step.group()) {
                            case "//" -> ".*/";
                            case "*" -> "[^/]+";
                            default -> Pattern.quote(step.group().replaceFirst(".*:", ""));
                        })));
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            while (xml.hasNext()) {
                bytes.passed();
                xml.next();
                if (xml.isEndElement()) {
                    open.pop();
                } else if (xml.isCharacters() && !xml.isWhiteSpace()) {
                    anyValueOutside = true;
                    leaveOut(open.element());
                } else if (xml.isStartElement()) {
                    String here = open.element() + "/" + xml.getLocalName();
                    if (path.matcher(here).matches()) {
                        return record();
                    }
                    if (xml.getAttributeCount() > 0 && open.size() > 1) {
                        // A day with no records still has its header, but no list of other elements.
                        anyValueOutside |= leftOut.contains(here);
                        leaveOut(here);
                    }
                    open.push(here);
                    if (open.size() > Limits.NESTING) {
                        throw Limits.nestedTooDeeply();
                    }
                }
            }
        } catch (XMLStreamException e) {
            throw failure(e);
        }
        if (!found && told != null && anyValueOutside) {
            throw new BadInput("it has nothing at --records " + told + ", but values at " + String.join(", ", leftOut));
        }
        return null;
    }

    private void leaveOut(String place) {
        if (leftOut.size() < 5) {
            leftOut.add(place);
        }
    }

    private Cells record() throws XMLStreamException {
        found = true;
        long line = xml.getLocation().getLineNumber();
        int[] budget = {MOST_ELEMENTS};
        Element element = Element.read(xml, open.size(), budget);
        if (budget[0] <= 0) {
            throw new BadInput(
                    line,
                    "a record has more than " + MOST_ELEMENTS
                            + " elements, which is the limit. Name smaller ones with --records");
        }
        return fields.read(element, line);
    }

    static BadInput failure(XMLStreamException e) throws IOException {
        if (e.getCause() instanceof IOException cause) {
            throw cause;
        }
        String said = String.valueOf(e.getMessage()).replaceFirst("(?s)\\s+at \\[row.*", "");
        String what = said.contains("ntity")
                ? "it uses an entity, and entities are never loaded or expanded"
                : "it is not XML: " + said;
        return e.getLocation() == null
                ? new BadInput(what)
                : new BadInput(e.getLocation().getLineNumber(), what);
    }

    @Override
    public List<String> notes() {
        return leftOut.isEmpty() || told != null
                ? List.of()
                : List.of("Values outside the records were left out, as at " + String.join(", ", leftOut)
                        + "; --records names others.");
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
