package dev.varve.importworker.preview;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.varve.expression.text.Suggestions;
import dev.varve.importworker.job.WorkProgress;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueText;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.ImportPreview.Fate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gathers an {@link ImportPreview} while an import runs on its sample. */
public final class PreviewBuilder {
    private static final int FIRST_VALUES = 5;

    /** Past the first rows, faulty ones are shown until there are this many of their fate. */
    private static final int LATER_FAULTS = 10;

    private static final int MOST_CHARACTERS = 250_000;

    private final Entity entity;
    private final List<ImportPreview.Input> inputs = new ArrayList<>();
    private final List<ImportPreview.Reach> reaches = new ArrayList<>();
    private final List<ImportPreview.MissingColumn> missing = new ArrayList<>();
    private final List<ImportPreview.Values> values = new ArrayList<>();
    private final List<ImportPreview.Row> rows = new ArrayList<>();
    private final Multiset<Fate> fates = EnumMultiset.create(Fate.class);
    private final List<String> warnings = new ArrayList<>();
    private @Nullable String failure;

    public PreviewBuilder(Entity entity) {
        this.entity = entity;
    }

    /** Call it for each side, in their order. */
    public void addInput(ImportPreview.Input input) {
        inputs.add(input);
    }

    public boolean isReadable(int side) {
        return inputs.get(side).sample() != null;
    }

    public List<String> columns(int side) {
        return inputs.get(side).columns();
    }

    /** Call it for each side that took part, in their order. */
    public void addReach(long read, boolean whole, long partnerless) {
        reaches.add(new ImportPreview.Reach(read, whole, partnerless));
    }

    /** Notes the uses whose column is missing, and returns them. {@code lacks} follows the side's name in a message. */
    public List<ColumnUse> findMissing(RunnablePart part, Predicate<ColumnUse> isFound, String lacks) {
        List<ColumnUse> uses = part.uses().stream().filter(isFound.negate()).toList();
        for (ColumnUse use : uses) {
            ColumnUse.Candidate column = use.candidates().get(0);
            missing.add(new ImportPreview.MissingColumn(
                    use.id(),
                    use.property(),
                    inputs.get(column.side()).name() + " " + lacks + " " + BadValue.quote(column.name()) + "."
                            + Suggestions.didYouMean(column.name(), columns(column.side()))));
        }
        return uses;
    }

    /** Forgets the values so far, since the rows are mapped anew. */
    public void clearValues() {
        values.clear();
    }

    /**
     * Takes each property's values and errors from a mapped batch.
     *
     * @param place where a row is in the source; null for a row that doesn't count, as one that can't be read at all
     */
    public void addValues(
            Mapper mapper, SourceRows source, MappedRows mapped, IntFunction<@Nullable String> place, WorkProgress work)
            throws InterruptedException {
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (values.size() == slot) {
                values.add(new ImportPreview.Values(List.of(), 0, null));
            }
            @Nullable String[] column = mapped.columns().get(slot);
            boolean suspect = mapped.errors().byRow().keySet().stream().anyMatch(row -> column[row] == null);
            RowErrors errors = suspect ? mapper.errorsOfSlot(slot, source, work::waitsForExpressions) : new RowErrors();
            values.set(
                    slot,
                    extended(
                            values.get(slot),
                            column,
                            errors,
                            row -> mapped.filtered().get(row) ? null : place.apply(row)));
        }
    }

    /** Replaces the first values with those of the rows that load, as an aggregation has made them. */
    public void takeValuesFromRows() {
        for (int slot = 0; slot < values.size(); slot++) {
            List<@Nullable String> first = new ArrayList<>();
            for (ImportPreview.Row row : rows) {
                if (!row.values().isEmpty() && first.size() < FIRST_VALUES) {
                    first.add(row.values().get(slot));
                }
            }
            ImportPreview.Values known = values.get(slot);
            values.set(slot, new ImportPreview.Values(first, known.badRows(), known.error()));
        }
    }

    /** Adds a row of the result. {@code slots} are its values, if it loads. */
    public void addRow(String place, Fate fate, @Nullable String reason, @Nullable String @Nullable [] slots) {
        fates.add(fate);
        if (isShown(place, fate, slots != null)) {
            List<@Nullable String> cut = new ArrayList<>();
            for (int slot = 0; slots != null && slot < entity.properties().size(); slot++) {
                cut.add(cut(slots[slot]));
            }
            rows.add(new ImportPreview.Row(place, fate, reason == null ? null : ValueText.storable(reason), cut));
        }
    }

    /** Adds a row of a stream, with the fate that follows from its outcome. */
    public void addOutcome(String place, RowOutcome outcome) {
        if (outcome instanceof RowOutcome.Accepted accepted) {
            RuleError broken = accepted.ruleError();
            addRow(
                    place,
                    broken == null ? Fate.LOADS : Fate.WARNS,
                    broken == null ? null : "it breaks " + broken.description(),
                    accepted.values());
        } else if (outcome instanceof RowOutcome.Filtered) {
            addFiltered(place, outcome.key());
        } else {
            addRow(place, outcome instanceof RowOutcome.Fatal ? Fate.FAILS : Fate.REJECTED, outcome.rejection(), null);
        }
    }

    /** Adds a row that the import's filter leaves out. */
    public void addFiltered(String place, @Nullable String key) {
        addRow(place, Fate.FILTERED, key == null ? "a row without a key" : "the key " + BadValue.quote(key), null);
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    public void fail(String message) {
        failure = message;
    }

    /** {@code withResult} says that the whole import has run, and all its rows were added. */
    public ImportPreview build(boolean withResult) {
        ImportPreview.Result result = new ImportPreview.Result(
                rows,
                (long) fates.count(Fate.LOADS) + fates.count(Fate.WARNS),
                fates.count(Fate.REJECTED),
                fates.count(Fate.FAILS),
                fates.count(Fate.FILTERED));
        return new ImportPreview(inputs, reaches, missing, values, withResult ? result : null, failure, warnings);
    }

    /** Of the copies that a join makes of a row, only the first to be left out is shown. */
    private boolean isShown(String place, Fate fate, boolean loads) {
        List<ImportPreview.Row> alike =
                rows.stream().filter(row -> row.fate() == fate).toList();
        if (!loads && alike.stream().anyMatch(row -> row.place().equals(place))) {
            return false;
        }
        // Filtered rows may be most of the file, and must not crowd out those that load.
        if (fate == Fate.FILTERED) {
            return alike.size() < LATER_FAULTS;
        }
        long unfiltered =
                rows.stream().filter(row -> row.fate() != Fate.FILTERED).count();
        return unfiltered < PreviewLimits.SHOWN_ROWS || (fate != Fate.LOADS && alike.size() < LATER_FAULTS);
    }

    private ImportPreview.Values extended(
            ImportPreview.Values known,
            @Nullable String[] column,
            RowErrors errors,
            IntFunction<@Nullable String> place) {
        List<@Nullable String> first = new ArrayList<>(known.first());
        long badRows = known.badRows();
        String error = known.error();
        for (int row = 0; row < column.length; row++) {
            String at = errors.has(row) || first.size() < FIRST_VALUES ? place.apply(row) : null;
            if (at != null && errors.has(row)) {
                badRows++;
                error = error == null ? ValueText.storable(at + ": " + errors.of(row)) : error;
            } else if (at != null) {
                first.add(cut(column[row]));
            }
        }
        return new ImportPreview.Values(first, badRows, error);
    }

    private @Nullable String cut(@Nullable String value) {
        int longest = Math.max(20, MOST_CHARACTERS / (entity.properties().size() * PreviewLimits.SHOWN_ROWS));
        return value == null || value.length() <= longest
                ? value
                : ValueText.storable(StringUtils.abbreviate(value, "…", longest));
    }
}
