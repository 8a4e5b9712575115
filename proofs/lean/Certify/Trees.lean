import Certify.Matchings
/-! # The rules that keep or give OXS -/
namespace Certify
variable {m n : Nat} {f g w : Nat → Rat} {c : Rat}

theorem OXS.congr (oxs : OXS n f) (same : ∀ S < 2 ^ n, g S = f S) : OXS n g :=
  have ⟨trees, pos, e⟩ := oxs
  ⟨trees, pos, fun S hS => (same S hS).trans (e S hS)⟩

theorem OXS.scale (oxs : OXS n f) (pos : 0 ≤ c) : OXS n fun S => c * f S := by
  have rises := fun (x y : Rat) (le : x ≤ y) => Rat.mul_le_mul_of_nonneg_left le pos
  refine oxs.induction (P := fun f => OXS n fun S => c * f S)
    (fun f best zero => (best.curve rises).oxs (by simp [zero])) fun f g h conv => Convolution.oxs fun S hS => ?_
  obtain ⟨below, A, tight⟩ := conv S hS
  simp only [← Rat.mul_add]
  exact ⟨fun B => rises _ _ (below B), A, by rw [tight]⟩

theorem OXS.read {φ : Nat → Nat} (oxs : OXS n f) (r : Reads m n φ) : OXS m fun S => f (φ S) :=
  oxs.induction (P := fun f => OXS m fun S => f (φ S))
    (fun f best zero => (best.comp r.toKeeps).oxs (by simp only [r.empty, zero])) fun _ _ _ conv => (conv.read r).oxs

/-! ## Sums -/

/-- On disjoint items, the sum of rising functions is their convolution. -/
theorem convolution_of_apart (hf : Monotone n f) (hg : Monotone n g) (apart : ∀ i < n, Ignores f i ∨ Ignores g i) :
    Convolution n f g fun S => f S + g S := by
  -- The claim is for each superset, so that a new item can be moved past the others.
  have share : ∀ S < 2 ^ n, ∃ A, ∀ U, f (S &&& A ||| U) = f (S ||| U) ∧ g (diff S A ||| U) = g (S ||| U) := by
    clear hf hg
    refine set_induction ⟨0, fun _ => ⟨rfl, rfl⟩⟩ fun S _ i hi new ⟨A, ih⟩ => ?_
    rcases apart i hi with e | e <;> clear apart
    · refine ⟨S &&& A, fun U => ?_⟩
      rw [show (S ||| 2 ^ i) &&& (S &&& A) = S &&& A by clear ih e; itemwise,
        show diff (S ||| 2 ^ i) (S &&& A) = diff S A ||| 2 ^ i by clear ih e; unfold diff; itemwise, e.both.2]
      simp only [Nat.or_assoc, ih, and_self]
    · refine ⟨S &&& A ||| 2 ^ i, fun U => ?_⟩
      rw [show (S ||| 2 ^ i) &&& (S &&& A ||| 2 ^ i) = S &&& A ||| 2 ^ i by clear ih e; itemwise,
        show diff (S ||| 2 ^ i) (S &&& A ||| 2 ^ i) = diff S A by clear ih e; unfold diff; itemwise, e.both.2]
      simp only [Nat.or_assoc, ih, and_self]
  intro S hS
  obtain ⟨A, same⟩ := share S hS
  refine ⟨fun B => ?_, A, by have := same 0; simp only [Nat.or_zero] at this; rw [this.1, this.2]⟩
  clear same share apart
  exact Rat.le_trans (Rat.add_le_add_right.2 (hf.of_subset hS (by clear hf hg hS; itemwise)))
    (Rat.add_le_add_left.2 (hg.of_subset hS (by clear hf hg hS; unfold diff; itemwise)))

theorem OXS.add (hf : OXS n f) (hg : OXS n g) (apart : ∀ i < n, Ignores f i ∨ Ignores g i) :
    OXS n fun S => f S + g S :=
  (convolution_of_apart hf.polymatroid.1.2 hg.polymatroid.1.2 apart).oxs hf hg

theorem weight_oxs (pos : ∀ i < n, 0 ≤ w i) : OXS n (weight n w) := by
  suffices ∀ k ≤ n, OXS n (weight k w) from this n (Nat.le_refl n)
  intro k
  induction k with
  | zero => exact fun _ => ⟨[], by simp, fun _ _ => rfl⟩
  | succ k ih =>
    intro hk
    have := pos k hk
    refine (ih (by omega)).add (g := fun S => if S.testBit k then w k else 0)
      (TakesBest.oxs (fun A _ B _ => by simp only [Nat.testBit_or]; clear ih pos; grind) (by simp)) fun i _ => ?_
    by_cases e : i = k
    · exact .inl fun S => sum_congr fun j hj => by simp [e, Nat.ne_of_gt hj]
    · exact .inr fun S => by simp [e]

/-- The additive part may share items with the other. -/
theorem OXS.add_weight (oxs : OXS n f) (pos : ∀ i < n, 0 ≤ w i) : OXS n fun S => f S + weight n w S := by
  refine oxs.induction (P := fun f => OXS n fun S => f S + weight n w S) (fun f best zero => ?_)
    fun f g h conv => Convolution.oxs fun S hS => ?_
  · refine Convolution.oxs (f := unitDemand (fun i => f (2 ^ i) + w i) n) (convolution_of_bounds fun S hS => ?_)
      ((unitDemand_takesBest n).oxs unitDemand_empty) (weight_oxs pos)
    have val := (polymatroid_of_max zero best).1
    refine ⟨fun A => ?_, ?_⟩
    · rw [← weight_split S A, ← Rat.add_assoc, Rat.add_le_add_right]
      rcases unitDemand_attained (fun i => f (2 ^ i) + w i) n (S &&& A) with e | ⟨i, hi, has, e⟩ <;> rw [e]
      · exact Rat.add_nonneg (val.nonneg hS) (weight_nonneg pos)
      rw [Nat.testBit_and, Bool.and_eq_true] at has
      rw [← weight_single (w := w) hi]
      exact Rat.le_trans (Rat.add_le_add_right.2 (val.2.of_subset hS (by clear e pos hS; itemwise)))
        (Rat.add_le_add_left.2 ((weight_polymatroid pos).1.2.of_subset (inter_lt hS) (by clear e pos hS; itemwise)))
    rcases best.attained S hS with e | ⟨i, hi, has, e⟩
    · exact ⟨0, by simp [e, zero, diff, unitDemand_empty]⟩
    refine ⟨2 ^ i, ?_⟩
    rw [← weight_split S (2 ^ i), ← Rat.add_assoc, Rat.add_le_add_right, (holds_single S i).2 has, weight_single hi, e]
    exact unitDemand_ge (w := fun i => f (2 ^ i) + w i) hi (by simp)
  · obtain ⟨below, A, tight⟩ := conv S hS
    refine ⟨fun B => ?_, A, ?_⟩
    · have := below B; have := @weight_split n w S B; clear below conv pos; grind only
    · have := @weight_split n w S A; clear below conv pos; grind only

/-! ## Curves -/

/-- A rising concave curve of the size has one tree for each step. -/
theorem oxs_of_steps {φ : Nat → Rat} (zero : φ 0 = 0) (rises : ∀ x < n, φ x ≤ φ (x + 1))
    (concave : ∀ x, x + 2 ≤ n → φ (x + 2) + φ x ≤ φ (x + 1) + φ (x + 1)) : OXS n fun S => φ (size n S) := by
  suffices ∀ k ≤ n, OXS n fun S => φ (min (size n S) k) from
    (this n (Nat.le_refl n)).congr fun S _ => by rw [Nat.min_eq_left (size_le n S)]
  have slower : ∀ {x k}, x ≤ k → k < n → φ x + (φ (k + 1) - φ k) ≤ φ (x + 1) := fun {x k} le => by
    induction le with
    | refl => clear rises concave; grind only
    | @step k _ ih => intro hk; have := ih (by omega); have := concave k hk; clear ih rises concave; grind only
  have parts : ∀ S A, size n (S &&& A) + size n (diff S A) = size n S := fun S A =>
    Rat.natCast_inj.1 (by simp only [Rat.natCast_add, size_cast, weight_split])
  intro k
  induction k with
  | zero => exact fun _ => ⟨[], by simp, fun _ _ => by simp [zero, matching]⟩
  | succ k ih =>
    intro hk
    have tree : OXS n fun S => if size n S = 0 then 0 else φ (k + 1) - φ k :=
      (takesBest_of_steps (φ := fun x => if x = 0 then 0 else φ (k + 1) - φ k)
        (by simpa using (Rat.le_iff_sub_nonneg _ _).1 (rises k hk))
        fun x _ _ => by simp [show x ≠ 0 by omega]).oxs (by simp [load_empty])
    refine Convolution.oxs (fun S hS => ⟨fun A => ?_, ?_⟩) tree (ih (by omega))
    · have := parts S A
      split
      · rw [Rat.zero_add]; exact rises_of_steps rises (by omega) (by omega)
      · rw [Rat.add_comm]
        exact Rat.le_trans (slower (Nat.min_le_right ..) hk) (rises_of_steps rises (by omega) (by omega))
    by_cases few : size n S ≤ k
    · refine ⟨0, ?_⟩
      simp [diff, show size n 0 = 0 from load_empty, Rat.zero_add, Nat.min_eq_left few,
        Nat.min_eq_left (Nat.le_succ_of_le few)]
    obtain ⟨i, hi, has⟩ : ∃ i < n, S.testBit i := Classical.byContradiction fun none =>
      few (Nat.le_trans (load_le (B := 0) fun i hi has => (none ⟨i, hi, has⟩).elim) (by simp [load_empty]))
    have := parts S (2 ^ i)
    refine ⟨2 ^ i, ?_⟩
    rw [(holds_single S i).2 has, size_single hi] at this ⊢
    rw [Nat.min_eq_right (by omega), Nat.min_eq_right (by omega), if_neg (by decide), Rat.sub_add_cancel]

end Certify
