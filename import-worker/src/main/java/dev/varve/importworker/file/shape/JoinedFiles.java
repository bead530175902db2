package dev.varve.importworker.file.shape;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.content.RoundedNumber;
import dev.varve.files.format.SourceFile;
import dev.varve.files.layout.KeyColumn;
import dev.varve.importworker.file.mapped.BackgroundParsing;
import dev.varve.importworker.file.mapped.FaultReport;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.shape.JoinSideStore.Condition;
import dev.varve.importworker.file.shape.JoinSideStore.Equal;
import dev.varve.importworker.job.WorkProgress;
import dev.varve.model.Import;
import dev.varve.model.Import.Join;
import dev.varve.model.Mapping;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A primary file joined to others. Each file is a side, and the primary one is side 0. A joined row has the line
 * of its primary row, and the cells of all sides in their order.
 */
public final class JoinedFiles implements FileInput {
    private final List<SourceFile> files;
    private final List<Join> joins;
    private final FileExtent extent;
    private final JoinSideStore sides;
    private final FileColumns columns;

    /** The index of each side's first column in a joined row, and as a last element the number of all columns. */
    private final List<Integer> starts = new ArrayList<>(List.of(0));

    /** For each side, the columns that joins compare, by their index in that side's rows. */
    private final List<List<Integer>> keys = new ArrayList<>();

    private final List<Condition> conditions = new ArrayList<>();
    /** For each join, how many rows found no partner in the latest pass. */
    private final long[] rowsWithoutPartner;

    private final long[] rowsBySide;
    private final int batchRows;
    /** For the progress: the primary file's last line, and the line that the pass has reached. */
    private long lastLine;

    private long line;

    /**
     * Copies the files into the database.
     *
     * @param files the primary file, then one for each join
     * @param wanted the columns that the import reads, each with its alternative names
     */
    public JoinedFiles(
            List<SourceFile> files,
            List<Join> joins,
            List<List<String>> wanted,
            List<KeyColumn> key,
            FileExtent extent,
            ScratchStore scratch,
            WorkProgress job) {
        this.files = files;
        this.joins = joins;
        this.extent = extent;
        this.sides = new JoinSideStore(scratch);
        this.rowsWithoutPartner = new long[joins.size()];
        this.rowsBySide = new long[files.size()];
        this.batchRows = scratch.sizes().rows();
        List<List<String>> names = namesBySide(joins, wanted);
        FileColumns all = header(files.get(0), names.get(0));
        addSide(all);
        for (int side = 1; side < files.size(); side++) {
            Join join = joins.get(side - 1);
            FileColumns own = header(files.get(side), names.get(side));
            List<Equal> equals = new ArrayList<>();
            addSide(own);
            for (int part = 0; part < join.left().size(); part++) {
                equals.add(new Equal(
                        addComparedColumn(all.index(List.of(join.left().get(part)))),
                        addComparedColumn(starts.get(side)
                                + own.index(List.of(join.right().get(part))))));
            }
            conditions.add(new Condition(equals, join.inner()));
            all = all.join(join.alias(), own);
        }
        this.columns = all;
        columns.require(wanted);
        for (int side = 0; side < files.size(); side++) {
            store(side, files.get(side), names.get(side), side == 0 ? key : keyOf(joins.get(side - 1)), job);
        }
        sides.analyze();
    }

    /**
     * Refuses the first join that would make more rows than its {@link JoinLimit}. It only counts them.
     *
     * @param keyColumns the columns that make the business key
     */
    public void refuseMultiplying(Import anImport, boolean distinct, List<Mapping.Column> keyColumns) {
        int lastKeyColumn = Stream.concat(keyColumns.stream(), Stream.ofNullable(anImport.time()))
                .mapToInt(column -> columns.index(column.names()))
                .max()
                .orElse(0);
        long joinedRows = rowsBySide[0];
        long fileRows = rowsBySide[0];
        for (int join = 0; join < joins.size(); join++) {
            long added = sides.addedRows(conditions.subList(0, join + 1));
            joinedRows += added;
            fileRows += rowsBySide[join + 1];
            JoinLimit limit = JoinLimit.of(anImport, distinct, join, lastKeyColumn < starts.get(join + 1));
            if (added > 0 && !limit.allows(joinedRows, fileRows)) {
                throw new Refusal(mostMultiplied(join, keyColumns) + " "
                        + limit.explain(joins.get(join).alias(), joinedRows, fileRows));
            }
        }
    }

    @Override
    public FileRowReader open() {
        Arrays.fill(rowsWithoutPartner, 0);
        return extent.ofJoined(new FileRowReader(
                columns,
                Iterators.transform(Iterators.filter(sides.join(conditions), this::survivesInnerJoins), this::row),
                () -> {}));
    }

    @Override
    public Double progress() {
        return (double) line / Math.max(1, lastLine);
    }

    @Override
    public long rowsRead(long given) {
        return rowsBySide[0];
    }

    @Override
    public long rowsWithoutPartner(int join) {
        return rowsWithoutPartner[join];
    }

    @Override
    public List<String> warnings() {
        Stream<String> ofJoins = IntStream.range(0, joins.size())
                .filter(join -> rowsWithoutPartner[join] > 0)
                .mapToObj(join -> "The join " + joins.get(join).alias() + " found no partner for "
                        + FaultReport.count(rowsWithoutPartner[join], "row")
                        + (joins.get(join).inner()
                                ? ", which an inner join leaves out."
                                : "; its columns are null there."));
        return Stream.concat(files.stream().flatMap(file -> file.warnings().stream()), ofJoins)
                .toList();
    }

    /** Names the row that finds the most partners in a join. */
    private String mostMultiplied(int join, List<Mapping.Column> keyColumns) {
        JoinSideStore.Multiplied found = sides.mostMultiplied(conditions.subList(0, join + 1));
        FileRow row = row(found.parts());
        String key = cells(row, keyColumns.stream().map(Mapping.Column::names));
        return files.get(0).name() + ", line " + row.line() + (key.isEmpty() ? "" : " (key " + key + ")")
                + ": the join "
                + joins.get(join).alias() + " finds " + FaultReport.count(found.partners(), "partner") + " for "
                + cells(row, joins.get(join).left().stream().map(List::of)) + ", so nothing was loaded.";
    }

    /** The row's filled cells in those columns, each after its column's name. */
    private String cells(FileRow row, Stream<List<String>> wanted) {
        return wanted.map(columns::index)
                .flatMap(column -> Stream.ofNullable(row.cell(column))
                        .map(cell -> columns.get(column).name() + " "
                                + columns.quotes().quote(cell)))
                .collect(joining(", "));
    }

    /** For each side, the names that are read from it, without its alias. */
    public static List<List<String>> namesBySide(List<Join> joins, List<List<String>> wanted) {
        List<List<String>> names = new ArrayList<>(List.of(new ArrayList<>()));
        joins.forEach(join -> names.add(new ArrayList<>(join.right())));
        Stream.concat(wanted.stream(), joins.stream().map(Join::left))
                .flatMap(List::stream)
                .forEach(name -> {
                    int side = 1 + Iterables.indexOf(joins, join -> Import.isOfJoin(name, join.alias()));
                    names.get(side).add(side == 0 ? name : StringUtils.substringAfter(name, '.'));
                });
        return names;
    }

    private static FileColumns header(SourceFile file, List<String> wanted) {
        try (FileRowReader table = file.open(wanted)) {
            return table.columns();
        }
    }

    private void addSide(FileColumns own) {
        starts.add(starts.get(starts.size() - 1) + own.size());
        keys.add(new ArrayList<>());
    }

    /** Adds a column, by its index in a joined row, to the compared ones of its side. */
    private JoinSideStore.Key addComparedColumn(int column) {
        int side = 0;
        while (starts.get(side + 1) <= column) {
            side++;
        }
        keys.get(side).add(column - starts.get(side));
        return new JoinSideStore.Key(side, keys.get(side).size() - 1);
    }

    /** The columns that tell a joined file's rows from its notes: those that the join compares. */
    public static List<KeyColumn> keyOf(Join join) {
        return join.right().stream()
                .map(name -> new KeyColumn(List.of(name), ValueType.TEXT))
                .toList();
    }

    private void store(int side, SourceFile file, List<String> wanted, List<KeyColumn> key, WorkProgress job) {
        sides.addSide(keys.get(side).size());
        try (FileRowReader table = extent.ofSide(side, BackgroundParsing.of(file.open(wanted, key), batchRows))) {
            for (List<FileRow> rows : table.batches(batchRows)) {
                List<FileRow> checked =
                        rows.stream().map(row -> checked(side, row)).toList();
                sides.addRows(extent.toJoin(side, checked, comparisons(side)), keys.get(side));
                rowsBySide[side] += rows.size();
                if (side == 0) {
                    lastLine = rows.get(rows.size() - 1).line();
                }
                job.progress("reading the files to join", file.progress(), rowsBySide[0]);
            }
        }
    }

    /** What the side's own join compares; nothing for the primary file. */
    private List<FileExtent.Comparison> comparisons(int side) {
        return side == 0
                ? List.of()
                : conditions.get(side - 1).pairs().stream()
                        .map(pair -> new FileExtent.Comparison(
                                pair.left().side(), cellOf(pair.left()), cellOf(pair.right())))
                        .toList();
    }

    private int cellOf(JoinSideStore.Key key) {
        return keys.get(key.side()).get(key.index());
    }

    /** The row, with a defect if it can't be joined. Only the primary file may have such rows. */
    private FileRow checked(int side, FileRow row) {
        String defect = row.defect() == null ? joinCellComplaint(side, row) : row.defect();
        if (side > 0 && defect != null) {
            // If the row were rejected, the rows that join to it would silently get nulls.
            throw new Refusal(files.get(side).name() + ", line " + row.line() + ": "
                    + columns.quotes().text(defect) + ". A joined file must be whole.");
        }
        return defect == null ? row : row.defective(defect);
    }

    /**
     * The complaint about the first compared cell that is an error cell or a rounded number, or null. Such a cell
     * would find no partner, or a wrong one.
     */
    private @Nullable String joinCellComplaint(int side, FileRow row) {
        for (int index : keys.get(side)) {
            FileColumns.Column column = columns.get(starts.get(side) + index);
            String error = row.error(index);
            String complaint = error == null
                    ? RoundedNumber.complaint(row, index, column, false)
                    : "column " + column.name() + " " + error;
            if (complaint != null) {
                return complaint;
            }
        }
        return null;
    }

    /**
     * Whether the row survives the inner joins. A defective row always does, so that it is reported: its cells may
     * be in the wrong columns. Nothing can be said of a row whose partner may lie in the unread part of a file, so that
     * is left out too.
     */
    private boolean survivesInnerJoins(@Nullable FileRow[] parts) {
        for (int join = 0; join < joins.size(); join++) {
            if (parts[join + 1] == null) {
                rowsWithoutPartner[join]++;
                if (joins.get(join).inner() || !extent.isWhole(join + 1)) {
                    return parts[0].defect() != null;
                }
            }
        }
        return true;
    }

    /** Puts the sides' rows side by side. */
    private FileRow row(@Nullable FileRow[] parts) {
        @Nullable String[] cells = new String[columns.size()];
        BitSet typed = new BitSet();
        List<Long> partners = new ArrayList<>();
        for (int side = 0; side < parts.length; side++) {
            FileRow part = parts[side];
            int start = starts.get(side);
            int width = starts.get(side + 1) - start;
            for (int cell = 0; part != null && cell < Math.min(width, part.cells().length); cell++) {
                cells[start + cell] = part.cells()[cell];
                typed.set(start + cell, part.typed().get(cell));
            }
            if (side > 0) {
                partners.add(part == null ? 0 : part.line());
            }
        }
        line = parts[0].line();
        return new FileRow(line, cells, typed, parts[0].defect(), partners);
    }
}
