package dev.landfall.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes workbooks that have only the parts which the format requires, so no styles and no shared texts. */
final class Workbooks {
    private static final String SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final String PACKAGE = "http://schemas.openxmlformats.org/package/2006";
    private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

    private Workbooks() {}

    /** Each sheet is given as lines of values with commas between them, and is named S1, S2 and so on. */
    static byte[] of(String... sheets) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        StringBuilder types = new StringBuilder();
        StringBuilder names = new StringBuilder();
        StringBuilder relations = new StringBuilder();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (int n = 1; n <= sheets.length; n++) {
                String part = "worksheets/sheet" + n + ".xml";
                types.append("<Override PartName='/xl/%s' ContentType='%s.worksheet+xml'/>".formatted(part, TYPE));
                names.append("<sheet name='S%s' sheetId='%s' r:id='r%s'/>".formatted(n, n, n));
                relations.append(
                        "<Relationship Id='r%s' Type='%s/worksheet' Target='%s'/>".formatted(n, RELATIONS, part));
                put(
                        zip,
                        "xl/" + part,
                        "<worksheet xmlns='%s'><sheetData>%s</sheetData></worksheet>"
                                .formatted(SPREADSHEET, rows(sheets[n - 1])));
            }
            put(
                    zip,
                    "[Content_Types].xml",
                    "<Types xmlns='%s/content-types'><Override PartName='/xl/workbook.xml' ContentType='%s.sheet.main+xml'/>%s</Types>"
                            .formatted(PACKAGE, TYPE, types));
            put(
                    zip,
                    "xl/workbook.xml",
                    "<workbook xmlns='%s' xmlns:r='%s'><sheets>%s</sheets></workbook>"
                            .formatted(SPREADSHEET, RELATIONS, names));
            put(
                    zip,
                    "xl/_rels/workbook.xml.rels",
                    "<Relationships xmlns='%s/relationships'>%s</Relationships>".formatted(PACKAGE, relations));
        }
        return bytes.toByteArray();
    }

    private static String rows(String sheet) {
        StringBuilder xml = new StringBuilder();
        int row = 0;
        for (String line : sheet.lines().toList()) {
            xml.append("<row r='").append(++row).append("'>");
            for (String value : line.split(",", -1)) {
                xml.append(
                        value.isEmpty()
                                ? "<c/>"
                                : value.matches("[\\d.]+")
                                        ? "<c><v>" + value + "</v></c>"
                                        : "<c t='inlineStr'><is><t>" + value + "</t></is></c>");
            }
            xml.append("</row>");
        }
        return xml.toString();
    }

    private static void put(ZipOutputStream zip, String name, String xml) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(xml.getBytes(UTF_8));
    }
}
