package dev.varve.modelservice.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import dev.varve.protocol.api.Draft;
import dev.varve.protocol.message.Query;
import dev.varve.testing.TestModels;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntityDrafterTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            customers.csv,        customers
            Price List.csv.gz,    price_list
            prices_v1.2,          prices_v1_2
            顧客.xlsx,            entity
            .csv,                 csv
            """)
    void theEntityIsTitledAfterTheStem(String file, String slug) {
        assertThat(applied(Model.EMPTY, draft(Model.EMPTY, file, "id").yaml()).entity(slug))
                .isPresent();
    }

    @Test
    void everyColumnReachesAPropertyOfItsOwn() {
        String[] columns = {
            "id",
            "BG_Note",
            "xmin",
            "shop_sk",
            "%",
            "#",
            "Price",
            "price",
            "price_2",
            "x".repeat(80),
            "x".repeat(81),
            "Two\nLines",
            "${HOME}",
            "a: b",
            "null",
            " padded ",
            "back`tick"
        };
        Draft draft = draft(Model.EMPTY, "shop.csv", columns);
        Entity entity = applied(Model.EMPTY, draft.yaml()).entities().get(0);

        assertThat(entity.properties().stream().map(property -> source(entity, property, List.of(columns))))
                .containsExactly(columns);
        assertThat(entity.property("price_2")).isPresent();
        assertThat(draft.notes()).anyMatch(note -> note.contains("'BG_Note'"));
    }

    @Test
    void aSourceOfTheModelKeepsItsSettings() {
        Model before = applied(Model.EMPTY, "sources: [{name: files, files: {delimiter: ';'}}]");
        Model after = applied(before, draft(before, "shop.csv", "id", "xmin").yaml());

        assertThat(after.sources()).hasSize(2).containsAll(before.sources());
    }

    @Test
    void replacingAnEntityIsPointedOut() {
        Model before = applied(Model.EMPTY, draft(Model.EMPTY, "shop.csv", "id").yaml());

        assertThat(draft(before, "shop.csv", "id").notes())
                .singleElement()
                .asString()
                .contains("already has");
    }

    @Test
    void aMartReadsItsInputAndReplacesNothing() {
        Model before = applied(Model.EMPTY, """
                sources: [{name: core, files: {}}]
                entities:
                  - title: Shop
                    properties:
                      - {name: id, type: integer, key: true}
                      - {name: city, scd: 1}
                      - {name: loud, expression: '`city`.str.upper()'}
                  - {title: Shop Mart, properties: [{name: id, key: true}]}
                """);
        Entity shop = before.entity("shop").orElseThrow();

        Model after = applied(
                before,
                EntityDrafter.mart(before, ModelDrafts.sourceOfEntities(before), shop)
                        .yaml());

        Entity mart = after.entity("shop_mart_2").orElseThrow();
        assertThat(after.readersOf(shop)).containsExactly(mart);
        assertThat(mart.properties())
                .usingRecursiveFieldByFieldElementComparatorOnFields("name", "type", "key", "scd")
                .isEqualTo(shop.properties());
        assertThat(after.sources()).hasSize(2).containsAll(before.sources());
    }

    private static String source(Entity entity, Property property, List<String> columns) {
        Mapping mapping = entity.imports().get(0).mappings().get(property.name());
        String name = mapping instanceof Mapping.Column column ? column.names().get(0) : property.name();
        List<String> matches = DatabaseNames.matches(name, columns);
        assertThat(matches).as(name).hasSize(1);
        return matches.get(0);
    }

    private static Draft draft(Model current, String file, String... columns) {
        Query.Shape shape = new Query.Shape(
                Stream.of(columns)
                        .map(name -> new Query.Shape.Column(name, ValueType.TEXT, name.equals("id")))
                        .toList(),
                List.of());
        return new EntityDrafter(current, shape).file(file, null);
    }

    private static Model applied(Model current, String yaml) {
        return TestModels.plan(current, yaml).next();
    }
}
