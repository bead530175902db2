package dev.varve.e2e.simulation.inprocess;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.version.TableRow;
import dev.varve.mapping.reading.*;
import dev.varve.mapping.reading.ReadingImport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Gives a reading import the versions of its inputs' tables in memory. */
record MemoryInputs(MemoryWarehouse warehouse, ReadingImport reading) implements Inputs {
    @Override
    public List<InputVersion> versions(int side, Collection<String> keys, MemoryBudget budget) {
        List<InputVersion> versions = new ArrayList<>();
        for (String key : keys) {
            List<TableRow> rows = table(side).rowsOf(key);
            rows.stream()
                    .filter(row -> !row.deleted())
                    .forEach(row -> versions.add(new InputVersion(
                            key, row.from(), row.to(), rows.get(0).effective(), row.values())));
        }
        return versions;
    }

    @Override
    public Collection<String> keysWith(ReadingImport.JoinEnd end, Collection<String> values, MemoryBudget budget) {
        return versions(end.side(), table(end.side()).keys(), budget).stream()
                .filter(version -> values.contains(end.valueOf(version)))
                .map(InputVersion::key)
                .toList();
    }

    private MemoryTable table(int side) {
        return warehouse.rows(reading.inputs().get(side));
    }
}
