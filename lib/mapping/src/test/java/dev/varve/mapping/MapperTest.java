package dev.varve.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Entity;
import dev.varve.model.Mapping;
import dev.varve.model.Rule;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueText;
import dev.varve.testing.TestModels;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs at several batch sizes, on so many copies of its rows that they cross the batches' bounds. */
@ParameterizedClass
@ValueSource(ints = {1, 7, Mapper.ROWS_IN_CACHE})
class MapperTest {
    private static final int COPIES = 8;
    private static final String PERSON = """
            properties:
              - {name: id, type: integer, key: true}
              - {name: first}
              - {name: last}
              - {name: full, expression: '`first` + " " + `last`'}
            """;

    @Parameter
    int batchSize;

    private ZoneId zone = ZoneOffset.UTC;

    @Test
    void aPropertyTakesTheColumnOfItsNameUnlessItIsMappedOrOmitted() throws Exception {
        Mapper mapper = mapper("""
                properties:
                  - {name: id, type: integer, key: true}
                  - {name: city}
                  - {name: region}
                  - {name: rating, type: decimal}
                """, """
                mappings:
                  city: town
                  region: {expression: '`zip`.str.slice(stop=2)'}
                  BG_SourceSystem: {expression: '"shop"'}
                omit: [rating]
                """);

        assertThat(map(mapper, "id,town,zip", "1,Bern,3011", "2,,"))
                .containsExactly("1: 1,Bern,30,?,shop", "2: 2,null,null,?,shop");
        assertThat(mapper.columns()).flatMap(Mapping.Column::names).containsExactly("id", "town", "zip");
    }

    @Test
    void aDerivedPropertyReadsOthersAndIsOmittedWithThem() throws Exception {
        String entity = PERSON + "  - {name: loud, expression: '`full`.str.upper()'}\n";

        assertThat(map(mapper(entity, ""), "id,first,last", "1,Ada,King"))
                .containsExactly("1: 1,Ada,King,Ada King,ADA KING,?");
        Mapper withoutNames = mapper(entity, "omit: [first, last]");
        assertThat(map(withoutNames, "id", "1")).containsExactly("1: 1,?,?,?,?,?");
        assertThat(withoutNames.hasExpressions()).isFalse();
    }

    @Test
    void aKeyIsTheCanonicalTextOfAllItsParts() throws Exception {
        Mapper mapper = mapper("""
                properties:
                  - {name: shop, key: true}
                  - {name: id, type: integer, key: true}
                """, "");

        assertThat(map(mapper, "shop,id", "a,7", ",7", "a,?", "a,x", "y".repeat(KeyText.MOST_BYTES) + ",7"))
                .containsExactly(
                        "a|7: a,7,?",
                        "null is bad: the key shop has no value, and needs one",
                        "null is bad: the key id has no value, and needs one",
                        "null is bad: column id is no integer",
                        "null is bad: the business key is past the limit of " + KeyText.MOST_BYTES + " bytes");
        assertThat(mapper.hasRespelledIntegers()).isFalse();
        assertThat(map(mapper, "shop,id", "a,007")).containsExactly("a|7: a,7,?");
        assertThat(mapper.hasRespelledIntegers()).isTrue();
    }

    @Test
    void aDeleteNeedsOnlyTheKeysColumns() throws Exception {
        Mapper mapper = mapper(PERSON, "mappings: {id: {expression: '`code`.str.slice(start=1)'}}");

        assertThat(mapper.mapKeys(new TextRows(List.of("code"), List.of("c12", ""), zone), () -> {})
                        .outcomes())
                .extracting(RowOutcome::key)
                .containsExactly("12", null);
    }

    @Test
    void aParentsKeyThatNoIndexCouldHoldMakesTheRowBad() throws Exception {
        Mapper mapper = mapper("""
                properties:
                  - {name: id, key: true}
                  - {name: boss}
                relationships:
                  - {to: person, role: boss, via: [boss]}
                """, "");

        assertThat(map(mapper, "id,boss", "a,", "b," + "y".repeat(KeyText.MOST_BYTES + 1)))
                .containsExactly(
                        "a: a,null,?",
                        "b is bad: the key of person in boss is past the limit of " + KeyText.MOST_BYTES + " bytes");
    }

    @Test
    void theMostSevereBrokenRuleDecidesAndABadRowBreaksNone() throws Exception {
        Mapper mapper = mapper("""
                properties:
                  - {name: id, key: true}
                  - {name: code}
                  - {name: age, type: integer}
                rules:
                  - {name: w, check: '`code`.str.len() < 2'}
                  - {name: r, check: '`code`.str.len() < 3', action: reject}
                  - {name: f, check: '`code`.str.len() < 4', action: fail}
                """, "");

        assertThat(map(mapper, "id,code,age", "a,x,1", "b,xx,1", "c,xxx,1", "d,xxxx,1", "e,xxxx,old", "f,?,1"))
                .containsExactly(
                        "a: a,x,1,?",
                        "b: b,xx,1,? breaks [w]",
                        "c is rejected breaks [w, r]",
                        "d is fatal breaks [w, r, f]",
                        "e is bad: column age is no integer",
                        "f: f,?,1,?");
    }

    @Test
    void anExpressionThatFailsSpoilsOnlyItsOwnRow() throws Exception {
        Mapper mapper = mapper(PERSON + "  - {name: age, type: integer, expression: '`last`'}\n", "");

        List<String> rows = map(mapper, "id,first,last", "1,Ada,King", "2,Bo,42");

        assertThat(rows.get(0)).startsWith("1 is bad: age: ").contains("King");
        assertThat(rows.get(1)).isEqualTo("2: 2,Bo,42,Bo 42,42,?");
    }

    @Test
    void aResultIsNotStatedUnlessAllOfItsInputsAre() throws Exception {
        Mapper mapper = mapper(PERSON, "");
        String[] lines = {"1,Ada,King", "2,?,King", "3,?,?"};

        assertThat(map(mapper, "id,first,last", lines))
                .containsExactly("1: 1,Ada,King,Ada King,?", "2: 2,?,King,?,? (incomplete)", "3: 3,?,?,?,?");
        assertThat(mapper.carriedInputs()).map(SourceInput::name).containsExactly("first text", "last text");
    }

    @Test
    void anInputThatIsLeftOutTakesItsEarlierValueIfThatIsKnown() throws Exception {
        Mapper mapper = mapper(PERSON, "");

        assertThat(map(mapper, (row, input) -> "Eve", "id,first,last", "2,?,King", "3,?,?"))
                .containsExactly("2: 2,?,King,Eve King,?", "3: 3,?,?,?,?");
        assertThat(map(mapper, (row, input) -> ValueText.UNSTATED, "id,first,last", "2,?,King"))
                .containsExactly("2: 2,?,King,?,?");
    }

    @Test
    void aTimestampThatIsComputedFromTextIsInTheSourcesZone() throws Exception {
        zone = ZoneId.of("Europe/Zurich");
        Mapper mapper = mapper("""
                properties:
                  - {name: id, key: true}
                  - {name: at, type: timestamp}
                  - {name: copy, type: timestamp, expression: '`at`'}
                """, "mappings: {at: {expression: '`day` + \" 12:00:00\"'}}");

        assertThat(map(mapper, "id,day", "a,2024-01-15"))
                .containsExactly("a: a,2024-01-15 11:00:00,2024-01-15 11:00:00,?");
    }

    @Test
    void aRowThatFailsTheFilterHasNoOtherFaults() throws Exception {
        Mapper mapper = mapper("""
                properties:
                  - {name: id, type: integer, key: true}
                  - {name: age, type: integer}
                rules:
                  - {name: adult, check: '`age` >= 18', action: fail}
                """, "where: '`total` > 100'");

        assertThat(map(mapper, "id,age,total", "1,20,101", "2,old,99", "3,5,", "x,20,5", "4,old,101", "5,old,many"))
                .containsExactly(
                        "1: 1,20,?",
                        "2 is filtered",
                        "3 is filtered",
                        "null is filtered",
                        "4 is bad: column age is no integer",
                        "5 is bad: `where`: 'many' is not a number.");
        assertThat(mapper.columns()).flatMap(Mapping.Column::names).containsExactly("id", "age", "total");
    }

    @Test
    void aFilterReadsAColumnThatIsLeftOutFromEarlierRowsAndNeverGuesses() throws Exception {
        Mapper mapper = mapper("properties: [{name: id, key: true}]", "where: '`open` == True'");
        String unknown = "a is bad: `where` reads the column 'open', which this row leaves out, and whose last value is"
                + " not known";

        assertThat(map(mapper, "id,open", "a,?", "b,yes", "c,0", "d,"))
                .containsExactly(unknown + " (incomplete)", "b: b,?", "c is filtered", "d is filtered");
        assertThat(map(mapper, (row, input) -> "true", "id,open", "a,?")).containsExactly("a: a,?");
        assertThat(map(mapper, (row, input) -> "false", "id,open", "a,?")).containsExactly("a is filtered");
        assertThat(map(mapper, (row, input) -> ValueText.UNSTATED, "id,open", "a,?"))
                .containsExactly(unknown);
    }

    private static Mapper mapper(String entityKeys, String importKeys) {
        Entity entity = TestModels.of("""
                sources:
                  - {name: exports, files: {}}
                entities:
                  - title: Person
                %s
                    imports:
                      - name: main
                        source: exports
                        from: people.csv
                %s""".formatted(entityKeys.indent(4), importKeys.indent(8)))
                .entities()
                .get(0);
        return new Mapper(entity, entity.imports().get(0), new LocalEvaluator());
    }

    private List<String> map(Mapper mapper, String header, String... lines) throws InterruptedException {
        return map(mapper, null, header, lines);
    }

    private List<String> map(Mapper mapper, @Nullable EarlierInputs earlier, String header, String... lines)
            throws InterruptedException {
        List<String> copies =
                Collections.nCopies(COPIES, lines).stream().flatMap(Stream::of).toList();
        List<String> results = new ArrayList<>();
        for (List<String> batch : Lists.partition(copies, batchSize)) {
            MappedRows mapped = mapper.map(new TextRows(List.of(header.split(",")), batch, zone), earlier, () -> {});
            for (int row = 0; row < batch.size(); row++) {
                results.add(describe(mapped.outcome(row, null))
                        + (mapped.incomplete().get(row) ? " (incomplete)" : ""));
            }
        }
        List<String> first = results.subList(0, lines.length);
        assertThat(Lists.partition(results, lines.length)).containsOnly(first);
        return first;
    }

    private static String describe(RowOutcome outcome) {
        RuleError error = outcome.ruleError();
        String rules = error == null ? "" : " breaks " + Lists.transform(error.rules(), Rule::name);
        if (outcome instanceof RowOutcome.Accepted row) {
            return Stream.of(row.values())
                    .map(value -> ValueText.stated(value) ? String.valueOf(value) : "?")
                    .collect(Collectors.joining(",", row.key() + ": ", rules));
        }
        if (outcome instanceof RowOutcome.Filtered) {
            return outcome.key() + " is filtered";
        }
        if (outcome instanceof RowOutcome.Bad bad) {
            return bad.key() + " is bad: " + bad.rejection();
        }
        return outcome.key() + (outcome instanceof RowOutcome.Fatal ? " is fatal" : " is rejected") + rules;
    }
}
