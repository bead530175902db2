package dev.varve.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.varve.e2e.ArchitectureTest.VARVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.tngtech.archunit.core.domain.JavaClass;
import dev.varve.e2e.harness.ExternalProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that keep the code easy to find one's way in: packages, names, and a map that is true. */
class LayoutTest {
    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.varve.(**)").should().beFreeOfCycles().check(VARVE);
    }

    @ParameterizedTest
    @CsvSource({
        "staging,    ''",
        "spool,      ''",
        "model,      staging",
        "job,        staging model",
        "preview,    job",
        "file,       staging model job spool preview",
        "capture,    staging model job",
        "stream,     staging model job spool preview capture",
        "resync,     staging model job capture stream",
        "reading,    staging model job spool preview stream",
        "correction, staging model job stream reading"
    })
    void aFeatureOfTheImportWorkerUsesOnlyThoseBelowIt(String feature, String below) {
        assertUsesOnly("dev.varve.importworker", feature, below);
    }

    /** So no kind of mirror uses another, and only {@code sync} knows them all. */
    @ParameterizedTest
    @CsvSource({"row,   ''", "kind,  row", "sql,   row kind", "delta, row kind", "graph, row kind", "feed,  row kind"})
    void aPackageOfTheMirrorWorkerUsesOnlyThoseBelowIt(String name, String below) {
        assertUsesOnly("dev.varve.mirrorworker", name, below);
    }

    /** The exceptions run SQL that they are handed, or SQL on a database that is not Varve's. */
    @Test
    void onlyStoresAndTablesRunSql() {
        noClasses()
                .that()
                .haveNameNotMatching(
                        ".*(Store|Table|\\.ModelDatabase|\\.SourceConnection|\\.TargetConnection|\\.DemoShop)(\\$.*)?")
                .and()
                .resideOutsideOfPackage("dev.varve.platform.database")
                .should()
                .callMethodWhere(target(owner(nameMatching("org.jdbi.v3.core.Handle|java.sql.Connection")))
                        .and(target(
                                nameMatching("execute|select|create(Query|Update|Batch|Script|Statement)|prepare.*"))))
                .check(VARVE);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(VARVE.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    @Test
    void eachPackageSaysWhatItIsFor() throws IOException {
        assertThat(javaFiles("main").stream().map(Path::getParent).distinct())
                .filteredOn(folder -> !Files.exists(folder.resolve("package-info.java")))
                .isEmpty();
    }

    @Test
    void theArchitecturePageNamesOnlyClassesThatExist() throws IOException {
        List<String> named = Pattern.compile("`(?:[a-z0-9/-]+/)?([A-Z][a-z]\\w*)(?:\\.\\w+)?`")
                .matcher(Files.readString(ExternalProgram.ROOT.resolve("ARCHITECTURE.md")))
                .results()
                .map(match -> match.group(1))
                .toList();
        List<String> existing =
                new ArrayList<>(VARVE.stream().map(JavaClass::getSimpleName).toList());
        Iterables.concat(javaFiles("main"), javaFiles("test"))
                .forEach(file -> existing.add(MoreFiles.getNameWithoutExtension(file)));

        assertThat(named)
                .isNotEmpty()
                .filteredOn(name -> !existing.contains(name))
                .isEmpty();
    }

    private static void assertUsesOnly(String service, String name, String below) {
        String[] allowed = Stream.of((name + " " + below).strip().split(" "))
                .map(part -> service + "." + part + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(allowed[0])
                .should()
                .dependOnClassesThat(resideInAnyPackage(service + "..").and(not(resideInAnyPackage(allowed))))
                .check(VARVE);
    }

    /** Of all modules. It stays out of the build's folders, where other tests make and delete files meanwhile. */
    private static List<Path> javaFiles(String sourceSet) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path parent : List.of(ExternalProgram.ROOT, ExternalProgram.ROOT.resolve("lib"))) {
            for (Path module : MoreFiles.listFiles(parent)) {
                MoreFiles.fileTraverser()
                        .breadthFirst(module.resolve("src/" + sourceSet + "/java"))
                        .forEach(files::add);
            }
        }
        return files.stream().filter(file -> file.toString().endsWith(".java")).toList();
    }
}
