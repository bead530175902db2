package dev.varve.model.plan;

import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.retype.StagedValues;
import dev.varve.model.value.EventEncoding;
import java.util.Set;

/** What a plan needs to know about the data that the current model's imports have read. */
public interface ImportPast {
    StagedKeys stagedKeys(Entity entity, Import anImport);

    /** The columns that the import reads and that its source is known to have lost, by their names in the model. */
    default Set<String> lostColumns(Entity entity, Import anImport) {
        return Set.of();
    }

    /** How the events of an import from topics or a database encode one of its columns. */
    default EventEncoding encodingOf(Import anImport, ColumnUse.Candidate column) {
        return EventEncoding.UNKNOWN;
    }

    /** Whether any of the entity's keys was ever forgotten. */
    default boolean hasErasedKeys(Entity entity) {
        return false;
    }

    /** What all imports have staged for a property of the current model. */
    default StagedValues stagedValues(Entity entity, Property property) {
        return StagedValues.NONE;
    }
}
