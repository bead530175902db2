package dev.varve.modelservice.console.imports;

import static dev.varve.modelservice.console.imports.ImportControls.quoted;

import dev.varve.model.Import;
import dev.varve.modelservice.console.DisplayFormats;
import dev.varve.protocol.message.ImportPreview;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a preview says of the import as a whole: how a load would end, its first rows, and what the sample can't tell. */
public final class PreviewResult {
    private final ImportEditor editor;
    private final ImportPreview preview;
    private final List<String> mistakes;

    /** Null unless the import has run just as it would be saved. */
    private final ImportPreview.@Nullable Result result;

    /** {@code fate} and {@code tone} are those of a row that doesn't simply load. */
    public record RowView(
            String place,
            @Nullable String fate,
            String tone,
            @Nullable String reason,
            List<PreviewValue> values) {}

    PreviewResult(ImportEditor editor, ImportPreview preview, List<String> mistakes) {
        this.editor = editor;
        this.preview = preview;
        this.mistakes = mistakes;
        this.result = mistakes.size() > preview.missing().size() ? null : preview.result();
    }

    /** One sentence; null if there is nothing to say yet. */
    public @Nullable String verdict() {
        if (preview.failure() != null) {
            return "A load would fail.";
        }
        if (preview.inputs().isEmpty()) {
            return null;
        }
        if (result == null) {
            return mistakes.isEmpty()
                    ? "The preview can't tell yet how a load would end."
                    : "The import can't run as it is.";
        }
        if (result.failing() > 0) {
            return (editor.files() ? "A load would fail" : "The stream would pause") + " because of "
                    + count(result.failing(), "row") + ".";
        }
        if (result.rows().isEmpty() && isPartial()) {
            return "The sample has no row that tells how a load would end.";
        }
        return (isPartial() ? "In the sample, " : "") + count(result.loaded(), "row") + " would load"
                + (result.rejected() == 0
                        ? ""
                        : ", and " + DisplayFormats.count(result.rejected()) + " would be rejected")
                + (result.filtered() == 0 ? "" : ". The filter leaves out " + count(result.filtered(), "row"))
                + ".";
    }

    /** The verdict's class in the stylesheet. */
    public String tone() {
        if (preview.failure() != null || !mistakes.isEmpty() || (result != null && result.failing() > 0)) {
            return "bad";
        }
        return result != null && result.rejected() == 0 && result.loaded() > 0 ? "good" : "";
    }

    public List<String> mistakes() {
        return Stream.concat(mistakes.stream(), Stream.ofNullable(preview.failure()))
                .toList();
    }

    public List<String> warnings() {
        return preview.warnings();
    }

    /** What was tried, and what the sample can't tell. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!preview.reaches().isEmpty()) {
            notes.add("Tried on " + extent(editor, preview, 0) + "."
                    + (editor.files() && !preview.reaches().get(0).whole()
                            ? " Later rows may be bad, repeat a key or add to an aggregate: a dry run tries them all."
                            : ""));
        }
        for (int side = 0; side < preview.inputs().size(); side++) {
            ImportPreview.Input input = preview.inputs().get(side);
            if (input.sample() == null) {
                notes.add((side == 0 ? "The source" : ImportControls.join(side))
                        + (input.refusal() == null
                                ? " has nothing to preview yet."
                                : " can't be read, as is said there."));
            } else if (side > 0) {
                partners(editor, preview, side).ifPresent(notes::add);
            }
        }
        if (result != null && editor.files()) {
            if (result.failing() > 0 && editor.options().badRows() == Import.BadRows.FAIL) {
                notes.add(quoted("A bad row")
                        + " decides whether a row that can't be read fails the load, or is rejected.");
            }
            if (editor.options().mode() != Import.Mode.MERGE || editor.options().clear()) {
                notes.add("What Mode and Clear do depends on the keys that are stored. A dry run shows that.");
            }
        }
        return notes;
    }

    public List<RowView> rows() {
        return result == null
                ? List.of()
                : result.rows().stream().map(this::row).toList();
    }

    /** Says which rows found no partner in a join, and whether the preview can know that. */
    static Optional<String> partners(ImportEditor editor, ImportPreview preview, int side) {
        if (side >= preview.reaches().size()) {
            return Optional.empty();
        }
        ImportPreview.Reach reach = preview.reaches().get(side);
        ImportInput join = editor.inputs().get(side);
        boolean one = reach.partnerless() == 1;
        String rows = count(reach.partnerless(), "row");
        if (!reach.whole()) {
            return Optional.of("The join '" + join.alias() + "' has searched only " + extent(editor, preview, side)
                    + (reach.partnerless() == 0
                            ? ". A second partner may lie elsewhere."
                            : ". For " + rows + " the partner may lie elsewhere, so the preview doesn't show "
                                    + (one ? "that row." : "those rows.")));
        }
        if (reach.partnerless() == 0) {
            return Optional.empty();
        }
        return Optional.of("The join '" + join.alias() + "' finds no partner for " + rows + ", which "
                + (one ? "is " : "are ")
                + (join.type() == ImportInput.JoinType.INNER ? "left out." : "kept with null in the join's columns."));
    }

    static String count(long number, String noun) {
        return DisplayFormats.count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    private boolean isPartial() {
        return !preview.reaches().stream().allMatch(ImportPreview.Reach::whole);
    }

    private static String extent(ImportEditor editor, ImportPreview preview, int side) {
        ImportPreview.Reach reach = preview.reaches().get(side);
        String noun = editor.source()
                .match(database -> "row", topics -> "event", files -> "row", entities -> side == 0 ? "key" : "version");
        String which = editor.source()
                .match(database -> "", topics -> "the latest ", files -> "the first ", entities -> "the first ");
        return (reach.whole() ? "the " : which) + count(reach.rows(), noun) + " of "
                + preview.inputs().get(side).name();
    }

    private RowView row(ImportPreview.Row row) {
        String fate = switch (row.fate()) {
            case LOADS -> null;
            case WARNS -> "Loads, but";
            case FILTERED -> "Left out by the filter:";
            case REJECTED -> "Rejected:";
            case FAILS -> editor.files() ? "Fails the load:" : "Pauses the stream:";
        };
        return new RowView(
                row.place(),
                fate,
                row.fate() == ImportPreview.Fate.WARNS || row.fate() == ImportPreview.Fate.FILTERED ? "muted" : "bad",
                row.reason(),
                PreviewValue.of(row.values()));
    }
}
