package dev.varve.platform.table;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.varve.fold.schema.SchemaChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What some schema changes mean for the views and other objects that users have built on the entity tables: which of
 * them are in the way, and the statements that keep all others.
 *
 * @param relations for each change that drops a table or changes its views, what builds on them before it
 */
public record UserViews(Map<SchemaChange, List<UsedRelation>> relations) {
    /** For a database in which users have built nothing. */
    public static final UserViews NONE = new UserViews(Map.of());

    /** A sentence or two for each object that PostgreSQL would refuse the changes for, or that they would falsify. */
    public List<String> inTheWay() {
        List<String> sentences = new ArrayList<>();
        relations.forEach((change, used) -> used.forEach(relation -> {
            Map<String, List<UsedRelation.Use>> byObject = relation.uses().stream()
                    .collect(groupingBy(UsedRelation.Use::object, LinkedHashMap::new, toList()));
            byObject.values()
                    .forEach(uses -> cause(change, relation, uses)
                            .ifPresent(cause -> sentences.add(sentence(uses.get(0), cause))));
        }));
        return sentences.stream().distinct().toList();
    }

    /** The change's own statements, between those that retire and restore the views that users need. */
    List<String> around(SchemaChange change, List<String> statements) {
        RetiredViewSql retired = new RetiredViewSql(change, relations.getOrDefault(change, List.of()));
        return Stream.of(retired.before(), statements, retired.after())
                .flatMap(List::stream)
                .toList();
    }

    private static Optional<String> cause(SchemaChange change, UsedRelation relation, List<UsedRelation.Use> uses) {
        String name = plain(relation.live());
        if (!(change instanceof SchemaChange.AlterTable alter)) {
            return Optional.of("builds on " + name + ", which this change drops");
        }
        AlterTableSql sql = new AlterTableSql(alter);
        EntityTable after = new EntityTable(alter.table());
        boolean table = relation.live().equals(after.name());
        if (!table && !Views.of(after).containsKey(relation.live())) {
            return Optional.of("builds on " + name + ", which this change drops");
        }
        if (table && !Views.allVersions(after).equals(after.name()) && has(uses, UsedRelation.Way.CALLS)) {
            return Optional.of("calls " + plain(Views.atFunction(after)) + ", which this change makes anew");
        }
        Map<String, String> kept = table ? sql.keptTableColumns() : sql.keptViewColumns();
        Set<String> known = sql.formerColumns();
        List<String> lost = uses.stream()
                .flatMap(use -> Stream.ofNullable(use.column()))
                .filter(column -> known.contains(column) && !kept.containsKey(column))
                .toList();
        if (!lost.isEmpty()) {
            return Optional.of("uses the column%s %s of %s, which this change drops or gives another type"
                    .formatted(lost.size() == 1 ? "" : "s", String.join(", ", lost), name));
        }
        return !table && !sql.viewsSurvive() && has(uses, UsedRelation.Way.WHOLE_ROW)
                ? Optional.of("uses whole rows of " + name + ", whose columns this change alters")
                : Optional.empty();
    }

    private static boolean has(List<UsedRelation.Use> uses, UsedRelation.Way way) {
        return uses.stream().anyMatch(use -> use.way() == way);
    }

    static String sentence(UsedRelation.Use use, String cause) {
        String others =
                use.builtOnIt().isEmpty() ? "" : " with what builds on it (" + String.join(", ", use.builtOnIt()) + ")";
        return "The %s is in the way: it %s. Drop it%s before you apply, and create it anew afterwards."
                .formatted(use.object(), cause, others);
    }

    /** Varve's names of tables and views need no quotes. */
    private static String plain(String name) {
        return name.replace("\"", "");
    }
}
