package dev.varve.files.column;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.value.ValueText;
import java.util.List;
import java.util.stream.Stream;

/**
 * An import's memory of its columns' forms. A column is known by its name, whatever its case and spacing, and by the
 * other names that its mapping lists. One that has its property's name is also known by that property, so its form
 * survives when both are renamed.
 */
public final class FormMemory {
    private final Entity entity;
    private final Import anImport;
    private final List<RememberedForm> forms;

    /** {@code forms} are those of the import's earlier loads, the latest first. */
    public FormMemory(Entity entity, Import anImport, List<RememberedForm> forms) {
        this.entity = entity;
        this.anImport = anImport;
        this.forms = forms;
    }

    /**
     * A column's earlier forms: first those stored under its header in the file, then those under its names in the
     * model, each time the latest first.
     */
    List<RememberedForm> recall(String header, List<String> names) {
        return Stream.concat(subjects(header), names.stream().flatMap(this::subjects))
                .distinct()
                .flatMap(subject -> forms.stream().filter(form -> form.subject().equals(subject)))
                .toList();
    }

    /** What to store when that job has settled the form of the column with that header. */
    Stream<RememberedForm> toRemember(String header, String form, long job) {
        return subjects(header).map(subject -> new RememberedForm(subject, form, job));
    }

    private Stream<String> subjects(String column) {
        String name = comparable(column);
        return Stream.concat(
                Stream.of("column " + name),
                entity.properties().stream()
                        .filter(property -> comparable(property.name()).equals(name) && takes(property, name))
                        .map(property -> "property " + property.id()));
    }

    private boolean takes(Property property, String name) {
        Mapping mapping = anImport.mappings().get(property.name());
        return mapping == null
                || (mapping instanceof Mapping.Column column
                        && column.names().stream().map(FormMemory::comparable).anyMatch(name::equals));
    }

    /** A name such as {@code %} has no letter or digit, and stands for itself. */
    private static String comparable(String name) {
        String plain = DatabaseNames.normalize(name);
        return plain.isEmpty() ? ValueText.storable(name) : plain;
    }
}
