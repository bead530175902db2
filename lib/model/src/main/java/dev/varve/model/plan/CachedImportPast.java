package dev.varve.model.plan;

import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.retype.StagedValues;
import dev.varve.model.value.EventEncoding;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Looks each thing up once for an import, since a lookup may query a source's database. It serves one plan. */
final class CachedImportPast implements ImportPast {
    private final ImportPast past;
    private final Map<Integer, StagedKeys> stagedKeysByImport = new HashMap<>();
    private final Map<Integer, Set<String>> lostColumnsByImport = new HashMap<>();

    CachedImportPast(ImportPast past) {
        this.past = past;
    }

    @Override
    public StagedKeys stagedKeys(Entity entity, Import anImport) {
        return stagedKeysByImport.computeIfAbsent(anImport.id(), id -> past.stagedKeys(entity, anImport));
    }

    @Override
    public Set<String> lostColumns(Entity entity, Import anImport) {
        return lostColumnsByImport.computeIfAbsent(anImport.id(), id -> past.lostColumns(entity, anImport));
    }

    @Override
    public EventEncoding encodingOf(Import anImport, ColumnUse.Candidate column) {
        return past.encodingOf(anImport, column);
    }

    @Override
    public boolean hasErasedKeys(Entity entity) {
        return past.hasErasedKeys(entity);
    }

    @Override
    public StagedValues stagedValues(Entity entity, Property property) {
        return past.stagedValues(entity, property);
    }
}
