/// Calls `kernel(input)`, compiled for AVX2 if the CPU supports it.
///
/// A library targets the baseline instruction set, so that it runs on every machine of a cluster.
/// This function compiles `kernel` a second time with AVX2. Only code that is inlined into `kernel`
/// benefits, so wrap each loop separately and measure. Pass the loop's data as `input` instead of
/// capturing it: only then can the compiler prove that the loop's writes do not alias it.
///
/// ```
/// let doubled = bowyer::vectorised([1u32, 2, 3].iter().map(|word| 2 * word), Vec::from_iter);
/// assert_eq!(doubled, [2, 4, 6]);
/// ```
#[inline(always)]
pub fn vectorised<I, T>(input: I, kernel: impl FnOnce(I) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn run_with_avx2<I, T>(input: I, kernel: impl FnOnce(I) -> T) -> T {
            kernel(input)
        }
        // SAFETY: the CPU supports AVX2.
        return unsafe { run_with_avx2(input, kernel) };
    }
    kernel(input)
}
