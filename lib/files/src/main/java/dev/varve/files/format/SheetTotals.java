package dev.varve.files.format;

import dev.varve.files.content.FileRow;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.FilenameUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/** The rows that a sheet marks as totals: a table's totals row, or one with a formula that adds up its own column. */
final class SheetTotals {
    private static final Pattern SUM = Pattern.compile("(?i)=?(?:ROUND\\()?(?:SUM\\(|SUBTOTAL\\(\\d+, ?)"
            + "\\$?([A-Z]{1,3})\\$?(\\d{1,7}):\\$?\\1\\$?(\\d{1,7})\\)(?:, ?\\d+\\))?");

    private final Set<Long> ofTables;

    /** The latest row with a formula that adds up the cells above it, and the range of those. */
    private long sumLine;

    private long firstAdded;
    private long lastAdded;

    SheetTotals(Set<Long> ofTables) {
        this.ofTables = ofTables;
    }

    /** Call it for each row as that is read. */
    void observe(Row stored) {
        for (int column = 0; column < stored.getCellCount(); column++) {
            Cell cell = stored.getCell(column);
            Matcher sum = cell == null || cell.getFormula() == null ? null : SUM.matcher(cell.getFormula());
            if (sum != null
                    && sum.matches()
                    && sum.group(1).equalsIgnoreCase(CellAddress.convertNumToColString(column))) {
                sumLine = stored.getRowNum();
                firstAdded = Long.parseLong(sum.group(2));
                lastAdded = Long.parseLong(sum.group(3));
            }
        }
    }

    /**
     * Whether the row holds totals. A formula's range must start at the first row of data, and end at most two rows
     * above its own.
     */
    boolean marks(FileRow row, long firstDataLine) {
        return ofTables.contains(row.line())
                || (row.line() == sumLine && firstAdded <= firstDataLine && lastAdded >= sumLine - 2);
    }

    /** The lines of the tables' totals rows, by {@link Sheet#getId}. The library that reads cells ignores tables. */
    static Map<String, Set<Long>> ofTables(Path workbook) throws IOException {
        Map<String, Set<Long>> lines = new HashMap<>();
        try (ZipFile zip = new ZipFile(workbook.toFile())) {
            for (Map.Entry<String, String> sheet :
                    related(zip, "xl/workbook.xml", "/worksheet").entrySet()) {
                for (String part : related(zip, sheet.getValue(), "/table").values()) {
                    for (Map<String, String> table : elements(zip, part, "table")) {
                        String range = table.get("ref");
                        if (range != null && "1".equals(table.get("totalsRowCount"))) {
                            lines.computeIfAbsent(sheet.getKey(), id -> new HashSet<>())
                                    .add(CellRangeAddress.valueOf(range).getLastRow() + 1L);
                        }
                    }
                }
            }
        }
        return lines;
    }

    /** The names of the parts of that type to which a part refers, by the ids of the references. */
    private static Map<String, String> related(ZipFile zip, String part, String type) throws IOException {
        String folder = FilenameUtils.getPath(part);
        Map<String, String> parts = new HashMap<>();
        for (Map<String, String> link :
                elements(zip, folder + "_rels/" + FilenameUtils.getName(part) + ".rels", "Relationship")) {
            String target = link.getOrDefault("Target", "");
            String name = FilenameUtils.normalize(target.startsWith("/") ? target.substring(1) : folder + target, true);
            if (name != null && link.getOrDefault("Type", "").endsWith(type)) {
                parts.put(link.getOrDefault("Id", ""), name);
            }
        }
        return parts;
    }

    /** The attributes of each element of that name; none if the workbook lacks the part. */
    private static List<Map<String, String>> elements(ZipFile zip, String part, String name) throws IOException {
        List<Map<String, String>> elements = new ArrayList<>();
        ZipEntry entry = zip.getEntry(part);
        if (entry == null) {
            return elements;
        }
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream in = zip.getInputStream(entry)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamReader.START_ELEMENT
                        && xml.getLocalName().equals(name)
                        && !"External".equals(xml.getAttributeValue(null, "TargetMode"))) {
                    Map<String, String> attributes = new HashMap<>();
                    for (int index = 0; index < xml.getAttributeCount(); index++) {
                        attributes.put(xml.getAttributeLocalName(index), xml.getAttributeValue(index));
                    }
                    elements.add(attributes);
                }
            }
        } catch (XMLStreamException e) {
            throw new IOException(part + " is not valid XML", e);
        }
        return elements;
    }
}
