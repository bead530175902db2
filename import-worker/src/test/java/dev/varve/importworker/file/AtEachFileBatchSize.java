package dev.varve.importworker.file;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a test with batches of 1 row, of 7, and of the size that Varve uses. Its parameter is that number. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0} rows")
@ValueSource(ints = {1, 7, TestImport.DEFAULT_SIZES})
public @interface AtEachFileBatchSize {}
