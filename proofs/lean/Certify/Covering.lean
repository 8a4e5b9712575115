import Certify.Matchings
/-! # Coverage functions: two classes inside them, and Möbius inversion -/
namespace Certify
variable {n k T : Nat} {f g w : Nat → Rat}

theorem Coverage.congr (cov : Coverage n f) (same : ∀ S < 2 ^ n, g S = f S) : Coverage n g :=
  have ⟨points, pos, e⟩ := cov
  ⟨points, pos, fun S hS => (same S hS).trans (e S hS)⟩

theorem Coverage.add : Coverage n f → Coverage n g → Coverage n fun S => f S + g S :=
  fun ⟨first, pf, ef⟩ ⟨second, pg, eg⟩ =>
    ⟨first ++ second, List.forall_mem_append.2 ⟨pf, pg⟩, fun S hS => by rw [coverage_add, ← ef S hS, ← eg S hS]⟩

theorem coverage_point {c : Rat} (pos : 0 ≤ c) (T : Nat) : Coverage n fun S => if S &&& T = 0 then 0 else c :=
  ⟨[(c, T)], by simpa using pos, fun S _ => by simp only [coverage, combination]; grind only⟩

theorem weight_coverage (pos : ∀ i < n, 0 ≤ w i) : Coverage n (weight n w) := by
  suffices ∀ k ≤ n, Coverage n (weight k w) from this n (Nat.le_refl n)
  intro k
  induction k with
  | zero => exact fun _ => ⟨[], by simp, fun _ _ => rfl⟩
  | succ k ih =>
    refine fun hk => ((ih (by omega)).add (coverage_point (pos k hk) (2 ^ k))).congr fun S _ => ?_
    cases has : S.testBit k <;> simp [weight, sum, misses_single, has]

def clamp (low high x : Rat) : Rat := if x ≤ low then low else if x ≤ high then x else high

theorem clamp_max {low high : Rat} (le : low ≤ high) (x y : Rat) :
    clamp low high (max x y) = clamp (clamp low high y) high x := by
  unfold clamp; grind (splits := 30) only [= Rat.max_def]

theorem clamp_split {low c high : Rat} (above : low ≤ c) (below : c ≤ high) (x : Rat) :
    clamp low high x + c = clamp low c x + clamp c high x := by
  unfold clamp; grind (splits := 30) only

/-- Each layer between two of the weights is one point. -/
theorem unitDemand_coverage (w : Nat → Rat) : Coverage n (unitDemand w n) := by
  have layer : ∀ k T low high, 0 ≤ low → low ≤ high → Coverage n fun S =>
      (if S &&& T = 0 then clamp low high (unitDemand w k S) else high) - low := by
    intro k
    induction k with
    | zero =>
      exact fun T low high pos le => (coverage_point ((Rat.le_iff_sub_nonneg _ _).1 le) T).congr fun S _ => by
        simp only [unitDemand, clamp]; grind only
    | succ k ih =>
      intro T low high pos le
      obtain ⟨c, e, above, below⟩ : ∃ c, clamp low high (w k) = c ∧ low ≤ c ∧ c ≤ high :=
        ⟨_, rfl, by clear ih; unfold clamp; grind⟩
      refine ((ih (T ||| 2 ^ k) low c pos above).add (ih T c high (Rat.le_trans pos above) below)).congr fun S _ => ?_
      have := clamp_split above below (unitDemand w k S)
      clear ih
      by_cases out : S &&& T = 0 <;> cases has : S.testBit k <;>
        simp [unitDemand, Nat.and_or_distrib_left, misses_single, out, has, clamp_max le, e] <;> grind only
  have val := (unitDemand_polymatroid (n := n) (w := w) n).1
  have full : 2 ^ n - 1 < 2 ^ n := Nat.sub_one_lt (by simp)
  refine (layer n 0 0 _ Rat.le_refl (val.nonneg full)).congr fun S hS => ?_
  have := val.nonneg hS
  have := (val.2.around hS full).2.1
  rw [Nat.and_two_pow_sub_one_eq_mod, Nat.mod_eq_of_lt hS] at this
  simp only [Nat.and_zero, if_true, clamp]; clear layer; grind only

/-! ## Möbius inversion -/

/-- `Σ (-1) ^ (|T - S| + 1) * f (N - S)` over the subsets `S` of `T`, where `N` is the first `k` items. -/
def coverWeight : (k : Nat) → (Nat → Rat) → (T : Nat) → Rat
  | 0, f, _ => -f 0
  | k + 1, f, T =>
    if T.testBit k then coverWeight k f T - coverWeight k (fun S => f (S ||| 2 ^ k)) T
    else coverWeight k (fun S => f (S ||| 2 ^ k)) T

theorem coverWeight_congr {U : Nat} (same : ∀ S < 2 ^ k, f S = g S) (bits : ∀ i < k, T.testBit i = U.testBit i) :
    coverWeight k f T = coverWeight k g U := by
  induction k generalizing f g with
  | zero => simp only [coverWeight, same 0 (by decide)]
  | succ k ih =>
    have lower := fun i (hi : i < k) => bits i (by omega)
    rw [coverWeight, coverWeight, bits k (by omega), ih (g := g) (fun S hS => same S (by omega)) lower,
      ih (g := fun S => g (S ||| 2 ^ k)) (fun S hS => same _ (insert_lt (by omega) (by omega))) lower]

theorem coverWeight_linear (c : Rat) :
    coverWeight k (fun S => c * f S + g S) T = c * coverWeight k f T + coverWeight k g T := by
  induction k generalizing f g with
  | zero => simp only [coverWeight]; grind only
  | succ k ih => simp only [coverWeight, ih]; clear ih; grind only

theorem coverWeight_point (U : Nat) (x y : Rat) : coverWeight k (fun S => if S &&& U = 0 then x else y) T =
    (if T % 2 ^ k = 0 then -y else 0) + if (T ^^^ U) % 2 ^ k = 0 then y - x else 0 := by
  induction k generalizing x with
  | zero => simp [coverWeight, Nat.mod_one]; grind only
  | succ k ih =>
    have more : (fun S => if (S ||| 2 ^ k) &&& U = 0 then x else y) =
        fun S => if S &&& U = 0 then (if U.testBit k then y else x) else y := funext fun S => by
      cases has : U.testBit k <;> simp [Nat.and_or_distrib_right, Nat.and_comm (2 ^ k), misses_single, has]
    rw [coverWeight, more, ih, ih, prefix_succ, prefix_succ, Nat.testBit_xor]
    clear ih more
    cases T.testBit k <;> cases U.testBit k <;> simp <;> grind only

theorem sum_split (a b : Nat) : sum (a + b) g = sum a g + sum b fun i => g (i + a) := by
  induction b with
  | zero => exact (Rat.add_zero _).symm
  | succ b ih => rw [← Nat.add_assoc, sum, ih, sum, Rat.add_assoc, Nat.add_comm a]

theorem coverWeight_inverts (S : Nat) :
    sum (2 ^ k) (fun T => if S &&& T = 0 then coverWeight k f T else 0) = -f (S % 2 ^ k) := by
  induction k generalizing f with
  | zero => simp [sum, coverWeight, Nat.mod_one, Rat.zero_add]
  | succ k ih =>
    rw [prefix_succ, show -f (if S.testBit k then S % 2 ^ k ||| 2 ^ k else S % 2 ^ k) =
      -(fun U => f (if S.testBit k then U ||| 2 ^ k else U)) (S % 2 ^ k) from rfl,
      ← ih (f := fun U => f (if S.testBit k then U ||| 2 ^ k else U)), Nat.two_pow_succ, sum_split, ← sum_add]
    refine sum_congr fun T hT => ?_
    have out := Nat.testBit_lt_two_pow hT
    have same : ∀ g, coverWeight k g (T ||| 2 ^ k) = coverWeight k g T := fun g =>
      coverWeight_congr (fun _ _ => rfl) fun i hi => by simp [Nat.ne_of_gt hi]
    rw [← insert_eq_add out]
    cases has : S.testBit k <;> simp [coverWeight, out, same, Nat.and_or_distrib_left, misses_single, has] <;>
      clear ih same <;> grind only

theorem coverage_iff_weights : Coverage n f ↔ f 0 = 0 ∧ ∀ T < 2 ^ n, T ≠ 0 → 0 ≤ coverWeight n f T := by
  constructor
  · refine fun ⟨points, pos, same⟩ => ⟨(same 0 (Nat.two_pow_pos n)).trans (coverage_polymatroid (n := n) pos).1.1,
      fun T hT some => ?_⟩
    have point := fun U x y => coverWeight_point (k := n) (T := T) U x y
    simp only [Nat.mod_eq_of_lt hT, if_neg some] at point
    rw [coverWeight_congr same fun _ _ => rfl]
    clear same
    unfold coverage
    induction points with
    | nil =>
      have := point 0 0 0
      simp only [ite_self] at this
      simp only [combination, this]; clear point this; grind only
    | cons p rest ih =>
      rw [List.forall_mem_cons] at pos
      simp only [combination, coverWeight_linear, point]
      exact Rat.add_nonneg (Rat.mul_nonneg pos.1 (by clear point ih pos; grind only)) (ih pos.2)
  intro ⟨zero, pos⟩
  have points : ∀ k ≤ 2 ^ n, Coverage n fun S => sum k fun T => if S &&& T = 0 then 0 else coverWeight n f T := by
    intro k
    induction k with
    | zero => exact fun _ => ⟨[], by simp, fun _ _ => rfl⟩
    | succ k ih =>
      refine fun hk => (ih (by omega)).add ?_
      by_cases empty : k = 0
      · exact ⟨[], by simp, fun _ _ => by simp [empty, coverage, combination]⟩
      · exact coverage_point (pos k hk empty) k
  refine (points _ (Nat.le_refl _)).congr fun S hS => ?_
  have total : sum (2 ^ n) (fun T => (if S &&& T = 0 then 0 else coverWeight n f T) +
      if S &&& T = 0 then coverWeight n f T else 0) =
      sum (2 ^ n) fun T => if 0 &&& T = 0 then coverWeight n f T else 0 :=
    sum_congr fun T _ => by split <;> simp [Rat.add_zero, Rat.zero_add]
  rw [sum_add, coverWeight_inverts, coverWeight_inverts, Nat.mod_eq_of_lt hS, Nat.zero_mod, zero] at total
  clear points pos; grind only

end Certify
