import Certify.Exchange
/-! # The definition of gross substitutes by prices is equivalent to the local form -/
namespace Certify
variable {n S D a b : Nat} {f p q : Nat → Rat}

def Demanded (n : Nat) (f p : Nat → Rat) (S : Nat) : Prop :=
  S < 2 ^ n ∧ ∀ T < 2 ^ n, f T - weight n p T ≤ f S - weight n p S

/-- When prices rise, the items of a demanded set whose prices stayed are still demanded together.
Prices may have either sign. -/
def SubstitutesByPrices (n : Nat) (f : Nat → Rat) : Prop :=
  ∀ p q : Nat → Rat, (∀ i < n, p i ≤ q i) → ∀ S, Demanded n f p S →
    ∃ T, Demanded n f q T ∧ ∀ i < n, S.testBit i → p i = q i → T.testBit i

theorem exists_demanded (n : Nat) (f p : Nat → Rat) : ∃ S, Demanded n f p S :=
  have ⟨S, hS, _, best⟩ := exists_best (fun S => f S - weight n p S)
    (P := fun _ => True) _ ⟨0, Nat.two_pow_pos n, trivial⟩
  ⟨S, hS, fun T hT => best T hT trivial⟩

/-! ## From the local form to prices -/

theorem GrossSubstitutes.net (gs : GrossSubstitutes n f) (p : Nat → Rat) :
    GrossSubstitutes n fun S => f S - weight n p S := by
  refine GrossSubstitutes.congr ⟨(gs.1.add weight_submodular).shift 0, gs.2.add_linear (w := (-p ·))⟩ fun S _ => ?_
  have : weight n (-p ·) S = -1 * weight n p S := by
    simp only [weight, ← sum_mul]; exact sum_congr fun i _ => by grind
  clear gs; grind only

theorem GrossSubstitutes.raise_one (gs : GrossSubstitutes n f) (ha : a < n) (up : p a ≤ q a)
    (others : ∀ i, i ≠ a → q i = p i) (wanted : Demanded n f p S) :
    ∃ T, Demanded n f q T ∧ ∀ i, i ≠ a → S.testBit i → T.testBit i := by
  have cost : ∀ T, weight n q T = weight n p T + if T.testBit a then q a - p a else 0 := fun T => by
    rw [← weight_single (w := fun _ => if T.testBit a then q a - p a else 0) ha]
    simp only [weight, ← sum_add, Nat.testBit_two_pow]
    exact sum_congr fun i _ => by have := others i; clear others; grind
  obtain ⟨Y, hY, best⟩ := exists_demanded n f q
  by_cases stays : S.testBit a = false ∨ Y.testBit a
  · refine ⟨S, ⟨wanted.1, fun T hT => Rat.le_trans (best T hT) ?_⟩, fun _ _ => id⟩
    have := wanted.2 Y hY
    rw [cost, cost]; clear cost best others; grind
  obtain ⟨X, hX, outX, rfl⟩ := (without_or_with wanted.1 ha).resolve_left fun out => stays (.inl out)
  have outY : Y.testBit a = false := by simpa using stays
  obtain ⟨V, hV, le⟩ := (gs.net p).exchange hX hY ha outX outY
  have outV : V.testBit a = false := by simpa [diff, outY] using hV.inside a
  refine ⟨X ||| V, ⟨Nat.or_lt_two_pow hX hV.lt, fun T hT => Rat.le_trans (best T hT) ?_⟩,
    fun i ne => by simp +contextual [ne.symm]⟩
  have := wanted.2 _ (insert_lt (diff_inside hY V) ha)
  simp only [cost, Nat.testBit_or, outX, outY, outV]; clear cost best others stays; grind

theorem GrossSubstitutes.byPrices (gs : GrossSubstitutes n f) : SubstitutesByPrices n f := by
  intro p q up S wanted
  have steps : ∀ k ≤ n, ∃ T, Demanded n f (fun i => if i < k then q i else p i) T ∧
      ∀ i < n, S.testBit i → p i = q i → T.testBit i := by
    intro k
    induction k with
    | zero => exact fun _ => ⟨S, by simpa using wanted, fun _ _ has _ => has⟩
    | succ k ih =>
      intro hk
      obtain ⟨T, before, kept⟩ := ih (by omega)
      clear ih
      by_cases same : p k = q k
      · have e : (fun i => if i < k + 1 then q i else p i) = fun i => if i < k then q i else p i :=
          funext fun i => by grind
        exact ⟨T, e ▸ before, kept⟩
      obtain ⟨U, after, more⟩ := gs.raise_one (q := fun i => if i < k + 1 then q i else p i) hk
        (by simpa using up k hk) (by grind) before
      exact ⟨U, after, fun i hi has e => more i (fun eq => same (eq ▸ e)) (kept i hi has e)⟩
  obtain ⟨T, after, kept⟩ := steps n (Nat.le_refl n)
  have same : ∀ T, weight n (fun i => if i < n then q i else p i) T = weight n q T := fun T =>
    sum_congr fun i hi => by simp [hi]
  exact ⟨T, by simpa only [Demanded, same] using after, kept⟩

/-! ## From prices to the local form -/

/-- Prices that, for a large `M`, force `S` in and leave a choice only within `D`. -/
def pinned (M : Rat) (S D : Nat) (p : Nat → Rat) (i : Nat) : Rat :=
  if S.testBit i then -M else if D.testBit i then p i else M

theorem exists_pinning (n : Nat) (f : Nat → Rat) (least : Rat) : ∃ M, least ≤ M ∧ ∀ S < 2 ^ n, ∀ D p T,
    Demanded n f (pinned M S D p) T → T = S ||| D &&& T := by
  obtain ⟨H, _, _, high⟩ := exists_best f (P := fun _ => True) _ ⟨0, Nat.two_pow_pos n, trivial⟩
  obtain ⟨L, _, _, low⟩ := exists_best (-f ·) (P := fun _ => True) _ ⟨0, Nat.two_pow_pos n, trivial⟩
  obtain ⟨M, large, gap⟩ : ∃ M, least ≤ M ∧ ∀ A < 2 ^ n, ∀ B < 2 ^ n, f A < f B + M :=
    ⟨max least (f H - f L + 1), by clear high low; grind, fun A hA B hB => by
      have := high A hA trivial; have := low B hB trivial; clear high low; grind⟩
  refine ⟨M, large, fun S hS D p T ⟨hT, best⟩ => Nat.eq_of_testBit_eq fun i => ?_⟩
  clear high low
  by_cases hi : i < n
  · rcases without_or_with hT hi with out | ⟨U, hU, out, rfl⟩
    · have := And.intro (best _ (insert_lt hT hi)) (gap T hT _ (insert_lt hT hi))
      rw [weight_insert hi out, pinned] at this
      simp only [Nat.testBit_or, Nat.testBit_and]; clear best gap; grind
    · have := And.intro (best U hU) (gap _ hT U hU)
      rw [weight_insert hi out, pinned] at this
      simp only [Nat.testBit_or, Nat.testBit_and, Nat.testBit_two_pow]; clear best gap; grind
  · have far := Nat.pow_le_pow_right (n := 2) (by decide) (Nat.le_of_not_lt hi)
    simp [Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le hS far), Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le hT far)]

/-- What `S` is worth with the items of `D` that `X` picks, less the prices of those. -/
def surplus (n : Nat) (f p : Nat → Rat) (S D X : Nat) : Rat := f (S ||| D &&& X) - weight n p (D &&& X)

/-- If a best choice within `D` holds `b`, then so does a best choice without `a`. -/
theorem SubstitutesByPrices.keeps (h : SubstitutesByPrices n f) (hS : S < 2 ^ n) (hD : D < 2 ^ n) (hb : b < n)
    (apart : ∀ i, D.testBit i → S.testBit i = false) (ab : a ≠ b) {A : Nat} (has : (D &&& A).testBit b)
    (best : ∀ X, surplus n f p S D X ≤ surplus n f p S D A) :
    ∃ T, T.testBit b ∧ ∀ X, surplus n f p S (diff D (2 ^ a)) X ≤ surplus n f p S (diff D (2 ^ a)) T := by
  obtain ⟨M, large, pin⟩ := exists_pinning n f (p a)
  have cost : ∀ D, (∀ i, D.testBit i → S.testBit i = false) → ∀ X, f (S ||| D &&& X) -
      weight n (pinned M S D p) (S ||| D &&& X) = surplus n f p S D X - weight n (fun _ => -M) S := fun D apart X => by
    have : weight n (pinned M S D p) (S ||| D &&& X) = weight n p (D &&& X) + weight n (fun _ => -M) S := by
      simp only [weight, ← sum_add, pinned, Nat.testBit_or, Nat.testBit_and]
      exact sum_congr fun i _ => by have := apart i; clear pin best; grind
    rw [this, surplus]; clear pin best this; grind only
  have inside := fun {D} (hD : D < 2 ^ n) X => Nat.or_lt_two_pow hS (inter_lt (B := X) hD)
  obtain ⟨Y, wanted⟩ := exists_demanded n f (pinned M S D p)
  obtain ⟨T, after, kept⟩ := h (pinned M S D p) (pinned M S (diff D (2 ^ a)) p)
    (fun i _ => by
      simp only [pinned, diff, Nat.testBit_xor, Nat.testBit_and, Nat.testBit_two_pow]; clear pin cost best; grind)
    (S ||| D &&& A) ⟨inside hD A, fun T hT => Rat.le_trans (wanted.2 T hT) (by
      rw [pin S hS D p Y wanted, cost D apart, cost D apart]
      have := best Y; clear pin cost best; grind only)⟩
  have less : ∀ i, (diff D (2 ^ a)).testBit i → S.testBit i = false := fun i has =>
    apart i (by simp [diff] at has; clear pin cost best kept; grind)
  have holds := kept b hb (by rw [Nat.testBit_or, has, Bool.or_true]) (by simp [pinned, diff, ab])
  refine ⟨T, holds, fun X => ?_⟩
  have le := after.2 _ (inside (diff_inside hD (2 ^ a)) X)
  rw [pin S hS _ p T after, cost _ less, cost _ less] at le
  clear pin cost best kept; grind only

theorem single_inter (i X : Nat) : 2 ^ i &&& X = if X.testBit i then 2 ^ i else 0 := by split <;> itemwise

theorem SubstitutesByPrices.submodular (h : SubstitutesByPrices n f) : Submodular n f := by
  refine submodular_of_local fun S hS a ha b lt oa ob => Rat.not_lt.1 fun broken => ?_
  have hb : b < n := by omega
  have ab : a ≠ b := by omega
  -- At these prices the pair ties with nothing at all, and each item alone is worse.
  obtain ⟨p, pa, pb⟩ : ∃ p : Nat → Rat, p a + p b = f (S ||| 2 ^ a ||| 2 ^ b) - f S ∧
      p a = f (S ||| 2 ^ a) - f S :=
    ⟨fun i => if i = a then f (S ||| 2 ^ a) - f S else f (S ||| 2 ^ a ||| 2 ^ b) - f (S ||| 2 ^ a), by grind⟩
  obtain ⟨T, has, best⟩ := h.keeps (p := p) (A := 2 ^ a ||| 2 ^ b) hS (insert_lt (single_lt ha) hb) hb
    (by simp only [Nat.testBit_or, Nat.testBit_two_pow]; grind) ab (by simp) fun X => by
      rw [surplus, surplus, Nat.and_self]
      cases x : X.testBit a <;> cases y : X.testBit b <;>
        simp [Nat.and_or_distrib_right, single_inter, x, y, ← Nat.or_assoc, weight_empty, weight_single, weight_insert,
          ha, hb, ab] <;> grind only
  have := best 0
  rw [show diff (2 ^ a ||| 2 ^ b) (2 ^ a) = 2 ^ b by clear this best pa pb broken; unfold diff; itemwise] at this
  simp [surplus, single_inter, has, weight_empty, weight_single hb] at this
  clear best; grind only

theorem SubstitutesByPrices.lienYan (h : SubstitutesByPrices n f) : LienYan n f := by
  refine fun S hS a ha b hb c hc ab ac bc oa ob oc => Rat.not_lt.1 fun broken => ?_
  -- At these prices `{a, b}` ties with `{c}`, and whatever else holds `b` without `a` is worse.
  obtain ⟨e, pos, small⟩ : ∃ e : Rat, 0 < e ∧ 2 * e + max (f (S ||| 2 ^ a ||| 2 ^ c) + f (S ||| 2 ^ b))
      (f (S ||| 2 ^ b ||| 2 ^ c) + f (S ||| 2 ^ a)) = f (S ||| 2 ^ a ||| 2 ^ b) + f (S ||| 2 ^ c) := by
    generalize max _ (_ : Rat) = x at broken ⊢
    exact ⟨(f (S ||| 2 ^ a ||| 2 ^ b) + f (S ||| 2 ^ c) - x) / 2, by grind⟩
  obtain ⟨p, pa, pb, pc⟩ : ∃ p : Nat → Rat, p a = f (S ||| 2 ^ a ||| 2 ^ c) - f (S ||| 2 ^ c) + e ∧
      p b = f (S ||| 2 ^ b ||| 2 ^ c) - f (S ||| 2 ^ c) + e ∧
      p c = f (S ||| 2 ^ c) - f (S ||| 2 ^ a ||| 2 ^ b) + p a + p b := by
    let own i := f (S ||| 2 ^ i ||| 2 ^ c) - f (S ||| 2 ^ c) + e
    exact ⟨fun i => if i = c then f (S ||| 2 ^ c) - f (S ||| 2 ^ a ||| 2 ^ b) + own a + own b else own i,
      by simp [own, ac, bc]⟩
  have bottom := h.submodular.pair hS ha hb ab
  have top := h.submodular.pair (insert_lt hS hc) ha hb ab
  simp only [union_right_comm _ (2 ^ c)] at top
  obtain ⟨T, has, best⟩ := h.keeps (p := p) (A := 2 ^ a ||| 2 ^ b) hS (insert_lt (insert_lt (single_lt ha) hb) hc) hb
    (by simp only [Nat.testBit_or, Nat.testBit_two_pow]; grind) ab (by simp) fun X => by
      cases x : X.testBit a <;> cases y : X.testBit b <;> cases z : X.testBit c <;>
        simp [surplus, Nat.and_or_distrib_right, single_inter, x, y, z, ← Nat.or_assoc, weight_empty, weight_single,
          weight_insert, ha, hb, hc, ab, ac, bc] <;> grind only [= Rat.max_def]
  have := best (2 ^ c)
  rw [show diff (2 ^ a ||| 2 ^ b ||| 2 ^ c) (2 ^ a) = 2 ^ b ||| 2 ^ c by
    clear this best pa pb pc broken small top bottom; unfold diff; itemwise] at this
  clear best
  cases z : T.testBit c <;>
    simp [surplus, Nat.and_or_distrib_right, single_inter, has, z, ← Nat.or_assoc, weight_single, weight_insert,
      hb, hc, bc, bc.symm] at this <;> grind only [= Rat.max_def]

theorem grossSubstitutes_iff_prices : GrossSubstitutes n f ↔ SubstitutesByPrices n f :=
  ⟨GrossSubstitutes.byPrices, fun h => ⟨h.submodular, h.lienYan⟩⟩

end Certify
