package dev.bowyer.synthetic;

/** The date format of a Chapter 10 time packet. */
public enum DateForm {
  /** The day of the year, without a year. */
  DAY_OF_YEAR,
  /** Day, month and year. */
  DATED
}
