/**
 * JMH benchmarks, which {@code bench/run} starts. The benchmarks of the whole product are in Python, beside this
 * module.
 */
package dev.varve.bench;
