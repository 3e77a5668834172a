// A PairFit's curves, read for a vector of distances. Included once for each instruction set.
#if defined(GLASSFORGE_MD_CURVES_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSFORGE_MD_CURVES_TOGGLE
#undef GLASSFORGE_MD_CURVES_TOGGLE
#else
#define GLASSFORGE_MD_CURVES_TOGGLE
#endif

#include "glassforge/md/cpu/lanes_simd.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"

HWY_BEFORE_NAMESPACE();
namespace glassforge::md::cpu::HWY_NAMESPACE {

/// Adding this leaves a float rounded to a whole number in the low bits of the sum.
inline constexpr float kPieceBias = 0x1p23F;

/// Where each lane's distance falls in a PairFit.
struct Place {
  /// The piece, plus kPieceBias.
  Floats biased;
  Floats u;
};

HWY_INLINE Place place_of(Floats t) {
  const Floats biased = hn::Add(t, splat(kPieceBias));
  return {biased, hn::Sub(t, hn::Sub(biased, splat(kPieceBias)))};
}

/// For each lane, a row of four floats.
class TableRows {
 public:
  HWY_INLINE explicit TableRows(Ints rows) {
    hn::Store(hn::ShiftLeft<2>(rows), kInts, offsets_);
    // Reading them back from memory is quicker than taking the vector apart.
    asm("" : "+m"(offsets_));
  }

  HWY_INLINE Quads load(const float* table) const {
    return load_quads([&](std::size_t lane) GLASSFORGE_INLINE_LAMBDA {
      return table + static_cast<std::uint32_t>(offsets_[lane]);
    });
  }

 private:
  HWY_ALIGN std::int32_t offsets_[kWidth];
};

/// A curve in FitForm::table.
class TableCurve {
 public:
  struct Key {
    HWY_INLINE explicit Key(const Place& place)
        : rows(hn::And(hn::BitCast(kInts, place.biased), hn::Set(kInts, 0xFFFF))), u(place.u) {}
    TableRows rows;
    Floats u;
  };

  HWY_INLINE static Floats zero_past_cutoff(Floats t, Floats cutoff_t) {
    return hn::IfThenElseZero(hn::Gt(t, cutoff_t), t);
  }

  HWY_INLINE TableCurve(const float* coefficients, bool /*for_slopes*/) : rows_(coefficients) {}

  HWY_INLINE Floats value(const Key& key) const {
    const Quads c = key.rows.load(rows_);
    return hn::MulAdd(hn::MulAdd(hn::MulAdd(c.w, key.u, c.z), key.u, c.y), key.u, c.x);
  }
  HWY_INLINE Floats slope(const Key& key) const {
    const Quads c = key.rows.load(rows_);
    const Floats bend = hn::MulAdd(c.w, hn::Mul(key.u, splat(1.5)), c.z);
    return hn::MulAdd(bend, hn::Add(key.u, key.u), c.y);
  }

 private:
  const float* rows_;
};

#if GLASSFORGE_AVX512
HWY_INLINE Floats pick_piece(const Floats (&table)[1], Floats piece) {
  return Floats{_mm512_permutexvar_ps(_mm512_castps_si512(piece.raw), table[0].raw)};
}
HWY_INLINE Floats pick_piece(const Floats (&table)[2], Floats piece) {
  return Floats{_mm512_permutex2var_ps(table[0].raw, _mm512_castps_si512(piece.raw), table[1].raw)};
}
inline constexpr int kRegisterForms = 3;
#elif HWY_TARGET == HWY_AVX2
HWY_INLINE Floats pick_piece(const Floats (&table)[2], Floats piece) {
  const __m256i bits = _mm256_castps_si256(piece.raw);
  return Floats{_mm256_blendv_ps(_mm256_permutevar8x32_ps(table[0].raw, bits),
                                 _mm256_permutevar8x32_ps(table[1].raw, bits),
                                 _mm256_castsi256_ps(_mm256_slli_epi32(bits, 28)))};
}
inline constexpr int kRegisterForms = 1;
#else
inline constexpr int kRegisterForms = 0;
#endif

#if GLASSFORGE_AVX512 || HWY_TARGET == HWY_AVX2
/// A curve whose coefficients a permute picks from registers. It gives values or slopes, as told.
template <std::size_t kDegree, std::size_t kPieces>
class RegisterCurve {
 public:
  using Key = Place;

  /// Piece 0 ends at the cutoff itself.
  HWY_INLINE static Floats zero_past_cutoff(Floats t, Floats /*cutoff_t*/) {
    return hn::Max(t, hn::Zero(kFloats));
  }

  HWY_INLINE RegisterCurve(const float* coefficients, bool for_slopes) {
    for (std::size_t power = 0; power <= kDegree; ++power) {
      for (std::size_t part = 0; part < kPieces / kWidth; ++part) {
        const Floats c = hn::LoadU(kFloats, coefficients + power * kPieces + part * kWidth);
        tables_[power][part] = for_slopes ? hn::Mul(c, splat(power)) : c;
      }
    }
  }

  HWY_INLINE Floats value(const Key& key) const { return from_power<0>(key); }
  HWY_INLINE Floats slope(const Key& key) const { return from_power<1>(key); }

 private:
  template <std::size_t kPower>
  HWY_INLINE Floats from_power(const Key& key) const {
    Floats c = pick_piece(tables_[kPower], key.biased);
    if constexpr (kPower < kDegree) c = hn::MulAdd(from_power<kPower + 1>(key), key.u, c);
    return c;
  }

  Floats tables_[kDegree + 1][kPieces / kWidth];
};
#endif

/// Calls work() with a null pointer to the form's curve type.
template <typename Work>
HWY_INLINE auto with_curve([[maybe_unused]] FitForm form, const Work& work) {
#if GLASSFORGE_AVX512 || HWY_TARGET == HWY_AVX2
  if (form == FitForm::cubic16) return work(static_cast<RegisterCurve<3, 16>*>(nullptr));
#endif
#if GLASSFORGE_AVX512
  if (form == FitForm::quintic16) return work(static_cast<RegisterCurve<5, 16>*>(nullptr));
  if (form == FitForm::quintic32) return work(static_cast<RegisterCurve<5, 32>*>(nullptr));
#endif
  return work(static_cast<TableCurve*>(nullptr));
}

}  // namespace glassforge::md::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
