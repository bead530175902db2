package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks what an entity's imports read, and their options. */
final class ImportChecks {
    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._-]{1,249}");
    private static final Pattern TABLE_IN_SCHEMA = Pattern.compile("[^.\"]\\P{Cntrl}*\\.\\P{Cntrl}*[^.\"]");
    private static final Pattern BARE_TABLE = Pattern.compile("[^.`\\p{Cc}]{1,64}");
    private static final Pattern TABLE_PATTERN = Pattern.compile("\\P{Cntrl}{1,400}");
    private static final Pattern FILE = Pattern.compile("(?!\\.{1,2}$)[^/\\\\\\p{Cc}]{1,255}");
    private static final Pattern ALIAS = Pattern.compile("[\\p{L}\\p{N}_-]+");

    private ImportChecks() {}

    static void check(Model model, Entity entity, ExpressionInputs inputs, ModelLocation place) {
        Set<String> earlier = new HashSet<>();
        Import aggregating = entity.imports().stream()
                .filter(MappingChecks::aggregates)
                .findFirst()
                .orElse(null);
        for (int i = 0; i < entity.imports().size(); i++) {
            Import anImport = entity.imports().get(i);
            ModelLocation at = place.at("imports", i);
            NameChecks.checkUnique("import name", anImport.name(), earlier, at.at("name"));
            if (aggregating != null && !MappingChecks.aggregates(anImport)) {
                at.refuse("the import " + quote(aggregating.name()) + " aggregates and " + quote(anImport.name())
                        + " does not. Aggregate in all imports of an entity or in none.");
            }
            String name = String.valueOf(anImport.source());
            Source source = model.source(name).orElse(null);
            if (source == null) {
                List<String> known = model.sources().stream().map(Source::name).toList();
                at.at("source")
                        .refuse("there is no source " + quote(name) + "." + Suggestions.didYouMean(name, known)
                                + " Sources are declared under 'sources'.");
            } else {
                checkFrom(source, anImport.from(), at.at("from"));
                checkJoins(source, anImport.joins(), at);
                checkOptions(source, anImport, at);
                checkTopicOptions(source, anImport, at);
            }
            new MappingChecks(entity, anImport, source, inputs, at).check();
        }
    }

    /** As {@link Model#readsEntities}, for a model whose import may name a source that it lacks. */
    static boolean readsEntities(Model model, Import anImport) {
        String name = anImport.source();
        return name != null && model.source(name).orElse(null) instanceof Source.Entities;
    }

    static String notJoinedYet(Import.Join join) {
        return "this reads " + quote(join.alias())
                + ", which is not joined yet. Name columns of what the import reads first, or of an earlier join.";
    }

    private static void checkFrom(Source source, String from, ModelLocation at) {
        Runnable checkOfItsKind = source.match(
                database -> () -> checkTable(database, from, at),
                topics -> () -> require(
                        TOPIC, from, at, "topic. Write one name of up to 249 letters, digits, '.', '_' and '-'."),
                files -> () -> require(FILE, from, at, "file's name. Write it without a folder, as in customers.csv."),
                entities -> () -> {}); // InputChecks looks the entity up
        checkOfItsKind.run();
    }

    private static void checkTable(Source.Database database, String table, ModelLocation at) {
        if (database.engine() == Source.Database.Engine.POSTGRES) {
            require(TABLE_IN_SCHEMA, table, at, "table. Write it as schema.table, without quotes.");
        } else {
            require(
                    BARE_TABLE,
                    table,
                    at,
                    "table of the source's database. Write its bare name; another database needs a source of its own.");
        }
    }

    private static void require(Pattern form, String from, ModelLocation at, String complaint) {
        if (!form.matcher(from).matches()) {
            at.refuse(quote(from) + " is no " + complaint);
        }
    }

    private static void checkJoins(Source source, List<Import.Join> joins, ModelLocation place) {
        Set<String> earlier = new HashSet<>();
        for (int i = 0; i < joins.size(); i++) {
            Import.Join join = joins.get(i);
            ModelLocation at = place.at("joins", i);
            checkFrom(source, join.from(), at.at("from"));
            if (ALIAS.matcher(join.alias()).matches()) {
                NameChecks.checkUnique("alias", join.alias(), earlier, at.at("as"));
            } else {
                at.at("as")
                        .refuse("the alias " + quote(join.alias())
                                + " may hold only letters, digits, '_' and '-'. Rename it.");
            }
            if (join.full() && !(source instanceof Source.Entities)) {
                at.at("type")
                        .refuse("the type full is for a source of entities, which " + quote(source.name())
                                + " is not. Load each side into an entity of its own, and join those in a third"
                                + " that reads them.");
            }
            if (join.left().isEmpty() || join.left().size() != join.right().size()) {
                at.refuse("the join compares columns in pairs, but has "
                        + join.left().size() + " on one side and "
                        + join.right().size() + " on the other. Give both the same number, one at least.");
            }
            for (Import.Join later : joins.subList(i, joins.size())) {
                if (join.left().stream().anyMatch(column -> column.startsWith(later.alias() + "."))) {
                    at.at("left").refuse(notJoinedYet(later));
                }
            }
            if (join.right().stream().anyMatch(column -> column.startsWith(join.alias() + "."))) {
                at.at("right")
                        .refuse("these are always columns of " + quote(join.from()) + " itself. Leave out '"
                                + join.alias() + ".'.");
            }
        }
    }

    private static void checkOptions(Source source, Import anImport, ModelLocation at) {
        if (source instanceof Source.Entities) {
            checkReadingOptions(anImport, at);
        } else if (!source.hasFiles()) {
            forFilesOnly(anImport.mode() != Import.Mode.MERGE, "mode", source, at);
            forFilesOnly(anImport.clear(), "clear", source, at);
            forFilesOnly(anImport.distinct(), "distinct", source, at);
            forFilesOnly(anImport.badRows() != Import.BadRows.FAIL, "bad_rows", source, at);
            forFilesOnly(anImport.deduplicate() != null, "deduplicate", source, at);
            forFilesOnly(anImport.maxShrink() != null, "max_shrink", source, at);
        } else if (anImport.clear() && anImport.mode() == Import.Mode.UPDATE) {
            at.at("mode")
                    .refuse(
                            "with clear no key counts as existing, so the mode update would load nothing. Use merge, or leave out clear.");
        }
    }

    private static void checkReadingOptions(Import anImport, ModelLocation at) {
        String follows = "keys come and go with the inputs' rows, and `where` leaves rows out";
        notForReading(anImport.mode() != Import.Mode.MERGE, "mode", follows, at);
        notForReading(anImport.clear(), "clear", follows, at);
        notForReading(anImport.maxShrink() != null, "max_shrink", follows, at);
        notForReading(anImport.distinct(), "distinct", "rows that give a key the same values are one anyway", at);
        notForReading(anImport.time() != null, "time", "each row is dated by the inputs' versions", at);
        notForReading(anImport.badRows() != Import.BadRows.FAIL, "bad_rows", "a bad row is always rejected", at);
        notForReading(
                anImport.deduplicate() != null,
                "deduplicate",
                "rows that give a key different values are rejected, so keep one of them with `where`",
                at);
    }

    static void notForReading(boolean used, String option, String reason, ModelLocation at) {
        if (used) {
            at.at(option).refuse(option + " is not for an import that reads entities. Remove it: " + reason + ".");
        }
    }

    private static void checkTopicOptions(Source source, Import anImport, ModelLocation at) {
        if (source.hasDebeziumTopics()) {
            anImport.tables()
                    .forEach(pattern -> require(
                            TABLE_PATTERN,
                            pattern,
                            at.at("tables"),
                            "table. Write it as schema.table or database.table, where * stands for any text."));
            return;
        }
        String remedy = " is for topics with Debezium's events, which " + quote(source.name()) + " is not. Remove it.";
        if (!anImport.tables().isEmpty()) {
            at.at("tables").refuse("tables" + remedy);
        }
        if (anImport.snapshots() == Import.Snapshots.COMPLETE) {
            at.at("snapshots").refuse("snapshots" + remedy);
        }
    }

    private static void forFilesOnly(boolean used, String option, Source source, ModelLocation at) {
        if (used) {
            at.at(option)
                    .refuse(option + " is for files only, and " + quote(source.name())
                            + " is a stream, which has its own order, operations and rejects. Remove it.");
        }
    }
}
