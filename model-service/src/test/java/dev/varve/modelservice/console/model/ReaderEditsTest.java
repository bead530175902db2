package dev.varve.modelservice.console.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.file.ModelWriter;
import dev.varve.model.plan.Plan;
import dev.varve.model.value.ValueType;
import dev.varve.testing.TestModels;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReaderEditsTest {
    private final Model model = TestModels.of("""
            sources: [{name: core, entities: {}}]
            entities:
              - {title: staff, properties: [{name: id, key: true}, {name: boss}, {name: city}]}
              - title: mart
                properties: [{name: id, key: true}, {name: City}, {name: label}]
                imports:
                  - name: main
                    source: core
                    from: staff
                    joins: [{from: staff, as: up, left: [boss, city], right: [id, CITY]}]
                    where: '`up.city` != "`city`"'
                    mappings: {label: {expression: '`city` + `up_city`'}}
              - {title: slim, properties: [{name: id, key: true}], imports: [{name: main, source: core, from: staff}]}
            """);

    @Test
    void aRenameReachesEveryPlaceThatReadsTheProperty() {
        Entity renamed = new PropertyRename("city", "town").in(model.entities().get(0));

        List<Entity> edited = ReaderEdits.withRenamesPassedOn(model, List.of(renamed));

        assertThat(edited).extracting(Entity::slug).containsExactly("staff", "mart");
        Plan plan = plan(edited);
        Import main = plan.next().entities().get(1).imports().get(0);
        assertThat(plan.needsForce()).isFalse();
        assertThat(main.where()).isEqualTo("`up.town` != \"`city`\"");
        assertThat(main.joins().get(0).left()).containsExactly("boss", "town");
        assertThat(main.joins().get(0).right()).containsExactly("id", "town");
        assertThat(main.mappings())
                .containsOnly(
                        Map.entry("City", Mapping.Column.named("town")),
                        Map.entry("label", new Mapping.Computed("`town` + `up.town`", null)));
    }

    @Test
    void aNewPropertyWithoutAColumnIsOmittedUntilItGetsAnExpression() {
        Entity added = PropertyEdits.addAll(model.entities().get(2), "city\nloud");

        Model next =
                plan(List.of(ReaderEdits.withUnreadableOmitted(model, added))).next();

        Entity slim = next.entities().get(2);
        assertThat(slim.imports().get(0).omit()).containsExactly("loud");
        Entity derived = PropertyEdits.change(slim, "loud", "loud", ValueType.TEXT, Scd.SCD2, "`city`.str.upper()");
        assertThat(ReaderEdits.withUnreadableOmitted(next, derived)
                        .imports()
                        .get(0)
                        .omit())
                .isEmpty();
    }

    private Plan plan(List<Entity> edited) {
        return TestModels.plan(
                model, ModelWriter.writeWithRenames(new Model(0, 0, Settings.DEFAULT, List.of(), edited, List.of())));
    }
}
